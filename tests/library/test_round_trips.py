"""What holds for every format."""

import contextlib
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.drawing import draw
from sayso.errors import InputError
from sayso.formats import WRITABLE, read_corpus, write_corpus
from sayso.formats.articles import read_articles
from sayso.formats.votes import read_votes
from sayso.scoring import score
from tests.library.test_timeml import TIMEML
from tests.library.trees import documents, shape, story, tree

quick = settings(derandomize=True, deadline=None, max_examples=60)


@pytest.mark.parametrize("format", ["jsonl", "umr", "factbank"])
@quick
@given(documents())
def test_text_and_tree_survive_the_round_trip(tmp_path_factory, format, document):
    folder = tmp_path_factory.mktemp(format)
    write_corpus([document], folder / "out", format)
    (back,) = read_corpus(folder / "out")
    assert (back.id, back.text, back.sentences) == (document.id, document.text, document.sentences)
    assert shape(back) == shape(document)
    assert [path.name for path in folder.iterdir()] == ["out"]


@quick
@given(documents())
def test_an_edge_list_scores_full_marks_against_its_source(tmp_path_factory, document):
    path = tmp_path_factory.mktemp("edges") / "out.txt"
    write_corpus([document], path, "edges")
    scores = score([document], read_corpus(path))
    assert (scores.missing, scores["labelled"].f1) == ([], 100)


@pytest.mark.parametrize("format", ["edges", "umr", "factbank"])
def test_nodes_that_do_not_match_the_tokens_keep_their_words(tmp_path, format):
    document = tree("St\nJohn denied re-election", "John author pos")
    document.nodes[0].start = 0
    document.nodes += tree(document.text, "election John neg").nodes
    document.sentences = [[(0, 2)], [(3, 7), (8, 14), (15, 26)]]
    write_corpus([document], tmp_path / "out", format)
    assert score([document], read_corpus(tmp_path / "out"))["labelled"] == (2, 2, 2)


@pytest.mark.parametrize("format", WRITABLE)
@pytest.mark.parametrize("fault", ["two documents have the id", "unknown parent"])
def test_a_refused_corpus_leaves_nothing_behind(tmp_path, format, fault):
    bad = story() if "two" in fault else replace(story("d3"), nodes=story().nodes[:2])
    with pytest.raises(InputError, match=fault):
        write_corpus([story(), story("d2"), bad], tmp_path / "out", format)
    assert not list(tmp_path.iterdir())


def test_a_failed_write_keeps_the_old_file(tmp_path):
    write_corpus([story("old")], tmp_path / "c.jsonl")
    with pytest.raises(InputError):
        write_corpus([story(), story()], tmp_path / "c.jsonl")
    assert [document.id for document in read_corpus(tmp_path / "c.jsonl")] == ["old"]


PIECES = [b"-1", b"0", b"999999999", b"9" * 5000, b"null", b"[]", b"{}", b'"', b"'", b"|||", b"\n"]
PIECES += [b"(", b")", b"_", b",", b"\t", b"\\ud800", b"\\u0000", b"\xff", b"<s>", b"", b" ", b"\r"]
damage = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from(PIECES) | st.binary(max_size=3)),
    min_size=1,
    max_size=3,
)
SAMPLES = {
    "a.tml": TIMEML,
    "a.csv": 'id,text,item,worker,label\n1,"Rain, ""heavy""\nrain.",i,w,x\n2,Sun.,i,v,y\n',
}


@pytest.mark.parametrize("name", ["jsonl", "edges", "umr", "factbank", *SAMPLES])
@settings(quick, max_examples=120)
@given(damage, st.integers(0, 9))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(tmp_path_factory, name, edits, pick):
    path = tmp_path_factory.mktemp("fuzz") / name
    if name in SAMPLES:
        path.write_text(SAMPLES[name])
    else:
        write_corpus([story()], path, name)
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    file = files[pick % len(files)]
    content = file.read_bytes()
    for place, length, piece in edits:
        start = int(place * len(content))
        content = content[:start] + piece + content[start + length :]
    file.write_bytes(content)
    if name == "a.csv":
        with contextlib.suppress(InputError):
            assert read_votes(path).rows
    try:
        read = list(read_articles(path) if name in SAMPLES else read_corpus(path, name))
    except InputError as error:
        assert str(path) in str(error)
    else:
        assert write_corpus(read, path.with_name("again.jsonl")) == len(read)
        assert all(draw(document).count("data-node=") == len(document.nodes) for document in read)
