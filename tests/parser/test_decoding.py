from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parser.decoding import FIRST, decode, select
from parser.mentions import Mention
from sayso.document import Kind
from sayso.trees import find_cycles


@st.composite
def problems(draw, most):
    nodes = range(FIRST, FIRST + draw(st.integers(1, most)))
    scores = st.floats(-9, 0)
    support = {
        child: {root: draw(scores) for root in range(FIRST)}
        | {other: draw(scores) for other in nodes if other != child and draw(st.integers(0, 3))}
        for child in nodes
    }
    return support, {node for node in nodes if draw(st.booleans())}


def is_tree(tree, conceivers):
    above_conceivers = {tree[node] for node in conceivers & tree.keys()}
    return (
        not find_cycles(tree)
        and all(parent < FIRST or parent in tree for parent in tree.values())
        and all(parent < FIRST or parent in conceivers for parent in above_conceivers)
    )


@settings(derandomize=True, deadline=None, max_examples=150)
@given(problems(most=4))
def test_the_decoder_finds_the_tree_that_brute_force_finds(problem):
    support, conceivers = problem

    def total(tree):
        return sum(support[child][parent] for child, parent in tree.items())

    every = (dict(zip(support, choice, strict=True)) for choice in product(*support.values()))
    trees = [tree for tree in every if is_tree(tree, conceivers)]
    decoded = decode(support, conceivers, keep_all=False)
    assert is_tree(decoded, conceivers)
    assert support.keys() - decoded.keys() <= conceivers
    assert conceivers & decoded.keys() <= set(decoded.values())
    containing = [tree for tree in trees if decoded.items() <= tree.items()]
    assert max(map(total, containing)) == pytest.approx(max(map(total, trees)))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(problems(most=8))
def test_kept_conceivers_all_get_a_child_if_there_is_any_event(problem):
    support, conceivers = problem
    tree = decode(support, conceivers, keep_all=True)
    assert tree.keys() == support.keys()
    assert is_tree(tree, conceivers)
    assert conceivers == support.keys() or conceivers <= set(tree.values())


def test_a_kept_conceiver_takes_the_child_that_costs_least():
    support = {2: {0: 0.0}, 3: {0: -0.1, 2: -5.0}, 4: {0: -0.5, 2: -1.0}}
    assert decode(support, {2}, keep_all=True) == {2: 0, 3: 0, 4: 2}


def test_of_overlapping_mentions_the_likelier_is_selected():
    mentions = [Mention(Kind.EVENT, 1, 1, 0.6), Mention(Kind.CONCEIVER, 0, 1, 0.7)]
    assert select(mentions) == [FIRST + 1]
