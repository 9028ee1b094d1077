import json

import pytest

from sayso.document import Document
from sayso.errors import InputError
from sayso.formats import read_corpus, write_corpus
from sayso.formats.jsonl import from_record, to_record
from tests.library.trees import story

NODE = {"id": "e", "kind": "event", "start": 3, "end": 9, "parent": "author", "strength": "pos"}
RECORD = {"id": "d", "text": "It rained."}


def test_a_line_with_no_version_opens_and_unknown_keys_are_kept():
    record = RECORD | {"split": "dev", "nodes": [NODE | {"confidence": 0.5}]}
    document = from_record(record)
    assert (document.extra, document.nodes[0].extra) == ({"split": "dev"}, {"confidence": 0.5})
    assert to_record(document) == record | {"format_version": 1, "meta": {}, "sentences": []}


def test_every_line_has_the_same_keys_and_is_one_line_to_any_reader(tmp_path):
    write_corpus([story(), Document("d2", "a\u2028b\x85")], tmp_path / "c.jsonl")
    first, second = map(json.loads, (tmp_path / "c.jsonl").read_text().splitlines())
    assert list(first) == list(second)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"text": None}, "`text` is missing"),
        ({"text": 5}, "must be a string"),
        ({"text": "a\0"}, "NUL"),
        ({"meta": {"a": ["\0"]}}, "NUL"),
        ({"text": "\ud83d"}, "not valid JSON"),
        ({"text": "a" * 1_000_001}, "limit of 1,000,000"),
        ({"meta": json.loads('{"a":' * 40 + "1" + "}" * 40)}, "nested"),
        ({"format_version": 2}, "upgrade"),
        ({"id": "first"}, "two documents"),
        ({"sentences": [[[3, 9], [0, 2]]]}, "out of order"),
        ({"sentences": [[0, 2]]}, "pairs"),
        ({"nodes": [NODE, NODE]}, "two nodes"),
        ({"nodes": [NODE | {"id": "author"}]}, "cannot have the id"),
        ({"nodes": [NODE | {"end": 11}]}, "outside"),
        ({"nodes": [NODE | {"start": True}]}, "whole number"),
        ({"nodes": [NODE | {"parent": "x"}]}, "unknown parent"),
        ({"nodes": [NODE | {"strength": "yes"}]}, "pos, prt, neut"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(tmp_path, change, cause):
    path = tmp_path / "c.jsonl"
    path.write_text(f"{json.dumps(RECORD | {'id': 'first'})}\n\n{json.dumps(RECORD | change)}\n")
    with pytest.raises(InputError, match=cause) as caught:
        list(read_corpus(path))
    assert caught.value.line == 3


def test_keys_that_first_come_late_in_a_large_file_are_announced_at_its_start(tmp_path):
    last = story("last")
    last.meta["url"], last.nodes[2].extra["confidence"] = "here", 0.5
    filler = [Document(str(number), "a" * 1_000_000) for number in range(9)]
    write_corpus([Document("first", "No tree."), story(), *filler, last], tmp_path / "c.jsonl")
    first, second, *rest = read_corpus(tmp_path / "c.jsonl")
    assert (first.meta, second.nodes[0].extra) == ({"url": None}, {"confidence": None})
    assert rest == [*filler, last]
