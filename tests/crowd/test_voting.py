from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crowd.work.voting import Verdict, best_guess, judge


@pytest.mark.parametrize(
    ("votes", "verdict"),
    [
        ("", Verdict(3, None)),
        ("a a", Verdict(1, "a")),
        ("a a b", Verdict(0, "a")),
        ("a a unsure", Verdict(0, "a")),
        ("a unsure unsure", Verdict(1, None)),
        ("a b c", Verdict(1, None)),
        ("a a b b", Verdict(1, None)),
        ("a b c a", Verdict(0, "a")),
        ("a a b b c", Verdict(0, None)),
        ("unsure unsure unsure unsure unsure", Verdict(0, None)),
    ],
)
def test_votes_become_decisions(votes, verdict):
    assert judge(Counter(votes.split()), 3, 5) == verdict


def test_a_tie_goes_to_the_better_workers_and_then_to_the_fallback():
    labels = {1: "a", 2: "b", 3: "unsure"}
    assert best_guess(labels, {1: 90, 2: 80, 3: 100}, "b") == "a"
    assert best_guess(labels, {}, "a") == "a"
    assert best_guess({3: "unsure"}, {}, "c") == "c"


@given(st.lists(st.sampled_from(["a", "b", "c", "unsure"]), max_size=6), st.randoms())
def test_row_order_settles_nothing(labels, chance):
    rows = list(enumerate(labels))
    shuffled = chance.sample(rows, len(rows))
    accuracy = {worker: chance.choice([70.1, 80.2, 90.3]) for worker, _ in rows}
    assert best_guess(dict(rows), accuracy, "z") == best_guess(dict(shuffled), accuracy, "z")
    assert judge(Counter(labels), 3, 5) == judge(Counter(label for _, label in shuffled), 3, 5)
