import pytest

from sayso.errors import InputError
from sayso.formats import read_corpus, write_corpus
from tests.library.trees import story

UNTIDY = """################
# :: snt1
Index: 1 2 3 4 5 6 7
Words: Bell says Ames wants to go quietly

# sentence level graph:
(s1s / say-01 :ARG0 (s1p  / person))) :ARG1 (s1w / want-01
    :ARG1 (s1g / go-02 :manner (s1q / quiet-04) :ARG0 (s1a / person)

# alignment:
s1s: 2-2
s1p: 1-1
s1w: 4 - 4
s1g: 6-6, 7-7
s1q: 7-7
s1a: 0-0

# document level annotation:
(s1s0 / sentence
    :temporal ((PRESENT_REF :contains s1s))
    :modal ((ROOT :MODAL AUTH)
            (AUTH :FullAff s1s) (author :full_affirmative s1p)
            (s1p :PRTNEG s1w)
            (s1w :Unsp s1g)
            (s1p :aff s1a)
            (s1a :neutral-negative
                 s1q)
            (author :aff s1q))
    :coref ((s1p :same-entity s1a)))
"""


def read(tmp_path, content):
    (tmp_path / "a.umr").write_text(content)
    return next(read_corpus(tmp_path / "a.umr"))


def test_an_untidy_file_is_read_and_every_assumption_is_told(tmp_path):
    document = read(tmp_path, UNTIDY)
    assert [(document.words(n), n.kind, n.parent, n.strength) for n in document.nodes] == [
        ("Bell", "conceiver", "author", "pos"),
        ("says", "event", "author", "pos"),
        ("wants", "event", "s1p", "prtneg"),
        ("go", "event", "s1w", "neut"),
        ("quietly", "event", "unspecified", "neutneg"),
    ]
    assert sorted(document.extra["reading_notes"]) == [
        "line 24: s1g has no strength; taken as neut",
        "line 25: s1a is aligned to no words, and is left out",
        "line 28: s1q has a second edge, left out",
    ]


@pytest.mark.parametrize(("label", "cause"), [(":Sure s1w", "'Sure' is unknown"), (":aff", "look")])
def test_a_relation_that_cannot_be_read_is_reported_with_its_line(tmp_path, label, cause):
    with pytest.raises(InputError, match=f"line 23: .*{cause}"):
        read(tmp_path, UNTIDY.replace(":PRTNEG s1w", label))


def test_one_document_makes_a_file_with_one_spelling_and_alignments_from_one(tmp_path):
    write_corpus([story()], tmp_path / "one.umr")
    written = (tmp_path / "one.umr").read_text()
    for line in ("s1e1: 5-5", "(null-conceiver :partial-affirmative s1e1)", "s2c4: 8-9"):
        assert line in written


def test_several_make_a_folder_that_is_never_mixed_with_another_corpus(tmp_path):
    write_corpus([story("a"), story("b")], tmp_path / "out", "umr")
    with pytest.raises(InputError, match="b.umr of another corpus"):
        write_corpus([story("a"), story("c")], tmp_path / "out", "umr")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["a.umr", "b.umr"]
