import pytest

from sayso.errors import InputError
from sayso.scoring import score, total
from tests.library.trees import story, tree

TEXT = "Bell said Ames left and may not return."
GOLD = tree(TEXT, "Bell author pos", "said author pos", "left Bell pos", "return Bell neutneg")
GUESS = tree(
    TEXT, "Bell author neg", "Ames Bell pos", "said author pos", "left Ames pos", "return Bell neg"
)


def test_each_measure_counts_what_it_names():
    assert score([GOLD], [GUESS]).documents["d1"] == {
        "event": (3, 3, 3),
        "conceiver": (1, 2, 1),
        "unlabelled": (3, 5, 4),
        "labelled": (2, 5, 4),
        "event_unlabelled": (2, 3, 3),
        "event_labelled": (2, 3, 3),
        "conceiver_unlabelled": (1, 2, 1),
        "conceiver_labelled": (0, 2, 1),
        "non_author_unlabelled": (1, 3, 2),
        "non_author_labelled": (1, 3, 2),
    }
    counts = score([GOLD], [GUESS])["labelled"]
    assert (counts.precision, counts.recall, round(counts.f1, 1)) == (40, 50, 44.4)


def test_strengths_are_folded_to_four_unless_asked():
    assert score([GOLD], [GUESS], six_strengths=True)["labelled"] == (1, 5, 4)


def test_the_field_counts_the_author_s_edge_too():
    assert score([GOLD], [GUESS], field_counting=True)["labelled"] == (3, 6, 5)


def test_a_node_predicted_twice_is_right_once():
    twice = tree(TEXT, "said author pos", "said author pos")
    assert score([GOLD], [twice])["event"] == (1, 2, 3)


def test_a_document_left_unpredicted_counts_as_missed():
    scores = score([GOLD, story("d2")], [story("d3"), GOLD])
    assert (scores.missing, scores.unscored, scores["labelled"]) == (["d2"], ["d3"], (4, 4, 10))
    assert total(counts["labelled"] for counts in scores.documents.values()) == (4, 4, 10)


def test_trees_over_different_texts_are_not_compared():
    with pytest.raises(InputError, match="different texts"):
        score([GOLD], [story()])
