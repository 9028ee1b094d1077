import itertools
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.assembly import best_tree
from sayso.trees import find_cycles

NODES = ["a", "b", "c", "d", (1, 2)]
supports = st.fixed_dictionaries(
    {
        node: st.dictionaries(
            st.sampled_from([*NODES, "author", "unspecified"]), st.integers(-3, 6), max_size=4
        )
        for node in NODES
    }
)


def totals_of_all_trees(support):
    for parents in itertools.product(*support.values()):
        tree = dict(zip(support, parents, strict=True))
        if not find_cycles(tree):
            yield sum(support[child][parent] for child, parent in tree.items())


@settings(derandomize=True, deadline=None, max_examples=300)
@given(supports, st.booleans())
def test_the_tree_is_as_good_as_brute_force_finds_in_any_order(support, weak_root):
    if weak_root:
        support = {child: {"author": -4} | scores for child, scores in support.items()}
    best = max(totals_of_all_trees(support), default=None)
    if best is None:
        with pytest.raises(ValueError, match="no root"):
            best_tree(support)
        return
    tree = best_tree(support)
    assert not find_cycles(tree)
    assert sum(support[child][parent] for child, parent in tree.items()) == best
    backwards = {child: dict(reversed(support[child].items())) for child in reversed(support)}
    assert best_tree(backwards) == tree


def test_cycles_nested_thousands_deep_need_no_recursion():
    size = 5000
    support = {n: {n - 1: 2.0, (n + 1) % size: 1.0} for n in range(1, size)}
    support[0] = {1: 3.0, "author": -100.0}
    assert best_tree(support) == {0: "author"} | {n: n - 1 for n in range(1, size)}


def test_minus_infinity_forbids_an_edge_and_nan_is_refused():
    assert best_tree({"a": {"x": -math.inf, "y": -9.0}}) == {"a": "y"}
    with pytest.raises(ValueError, match="NaN"):
        best_tree({"a": {"x": math.nan}})
