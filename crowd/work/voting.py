"""From one question's votes to a decision, by the recipe of Yao et al. (2021)."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from crowd.kinds import UNSURE

MOST_THRIFTY_VOTES = 7


@dataclass(frozen=True, slots=True)
class Verdict:
    wanted: int
    """How many more votes to buy."""
    label: str | None
    """What the votes decide, if they do."""
    guess: str | None = None
    """The likeliest label, from a recipe that has its own view of that."""


def judge(tally: Mapping[str, int], votes: int, max_votes: int) -> Verdict:
    cast = sum(tally.values())
    counts = sorted(((n, label) for label, n in tally.items() if label != UNSURE), reverse=True)
    (most, leader), (second, _) = (*counts, (0, ""), (0, ""))[:2]
    label = leader if most > second and most > votes // 2 else None
    if cast < votes:
        return Verdict(votes - cast, label)
    return Verdict(int(label is None and cast < max_votes), label)


def best_guess(labels: Mapping[Any, str], accuracy: Mapping[Any, float], fallback: str) -> str:
    """The most voted label; among equals, that of the better workers, and then the fallback."""
    backers = defaultdict(list)
    for worker, label in labels.items():
        if label != UNSURE:
            backers[label].append(accuracy.get(worker, 0))

    def evidence(label: str) -> tuple[int, float, bool, str]:
        return len(backers[label]), sum(sorted(backers[label])), label == fallback, label

    return max(backers, key=evidence, default=fallback)
