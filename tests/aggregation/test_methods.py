import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crowd.aggregation import METHODS, aggregate, verdict

every_method = pytest.mark.parametrize("method", METHODS)
labels = st.sampled_from(["author", "unspecified", (1, 2), 7, None])
votes = st.lists(st.tuples(st.integers(0, 5), st.sampled_from("abcd"), labels), max_size=25)


def accuracy(distributions, truth):
    return sum(verdict(distributions[item]).label == truth[item] for item in truth) / len(truth)


@every_method
@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    votes,
    st.dictionaries(st.integers(0, 7), labels, max_size=2),
    st.dictionaries(st.integers(0, 7), st.lists(labels, max_size=3), max_size=4),
    st.randoms(),
)
def test_any_votes_give_distributions_that_ignore_row_order(method, rows, gold, options, rng):
    found = aggregate(rows, method, gold, options)
    assert set(found) == {item for item, _, _ in rows}
    for item, shares in found.items():
        assert sum(shares.values()) == pytest.approx(1)
        assert set(shares) >= set(options.get(item, ()))
        assert item not in gold or shares[gold[item]] == 1
    assert aggregate(rng.sample(rows * 2, 2 * len(rows)), method, gold, options) == found


@every_method
def test_a_tie_is_marked_and_a_clear_vote_is_not(method):
    assert verdict(aggregate([(1, "a", "yes"), (1, "b", "no")], method)[1]).tied == ("no", "yes")
    label, _, tied = verdict(aggregate([(1, "a", "x"), (1, "b", "x"), (1, "c", "y")], method)[1])
    assert (label, tied) == ("x", ())


@pytest.mark.parametrize("method", ["wawa", "dawid-skene"])
def test_gold_lets_one_good_worker_outweigh_two_who_always_say_yes(method):
    gold = {n: "no" if n % 4 else "yes" for n in range(20)}
    rows = [(item, "good", label) for item, label in (gold | {"open": "no"}).items()]
    rows += [(item, worker, "yes") for item in [*gold, "open"] for worker in "ab"]
    assert verdict(aggregate(rows, "majority", gold)["open"]).label == "yes"
    assert verdict(aggregate(rows, method, gold)["open"]).label == "no"


@pytest.mark.parametrize("options_known", [True, False])
def test_dawid_skene_sees_through_simulated_workers_who_lean_to_the_author(options_known):
    rng = random.Random(1)
    truth, options, rows = {}, {}, []
    for item in range(1500):
        spans = [f"{item}-{n}" for n in range(rng.randint(1, 5))]
        options[item] = ["author", "unspecified", *spans]
        truth[item] = "author" if rng.random() < 0.6 else rng.choice(spans)
        for worker in rng.sample(range(12), 3):
            care = 0.9 if worker < 7 else 0.15
            lazy = "author" if rng.random() < 0.8 else rng.choice(options[item])
            rows.append((item, worker, truth[item] if rng.random() < care else lazy))
    found = aggregate(rows, "dawid-skene", options=options if options_known else None)
    assert all(set(found[item]) <= set(options[item]) for item in truth)
    assert accuracy(found, truth) > accuracy(aggregate(rows), truth) + 0.05


def test_an_unknown_method_lists_the_known_ones():
    with pytest.raises(ValueError, match="majority, wawa, dawid-skene"):
        aggregate([], "mean")
