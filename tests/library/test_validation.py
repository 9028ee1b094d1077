import pytest

from sayso.document import Document
from sayso.errors import InputError
from sayso.validation import check_document


def nested(depth):
    return {"inner": nested(depth - 1)} if depth else "\n" + " " * 100


@pytest.mark.parametrize("meta", [nested(31), {"path": r"C:\u0000"}, {"path": r"\\u0000"}])
def test_data_that_only_looks_unfit_is_taken(meta):
    assert check_document(Document("d1", "It rained.", meta=meta)) is None


@pytest.mark.parametrize(
    ("meta", "cause"),
    [
        (nested(32), "nested more than 32 deep"),
        (nested(400), "nested more than 32 deep"),
        ({"path": "C:\\\0"}, "NUL"),
        ({"\0": 1}, "NUL"),
        ({"title": ["\ud800"]}, "surrogate"),
        ({"count": 2**70}, "cannot be written as JSON"),
    ],
)
def test_data_that_cannot_be_stored_is_refused(meta, cause):
    with pytest.raises(InputError, match=cause):
        check_document(Document("d1", "It rained.", meta=meta))
