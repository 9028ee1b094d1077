"""Choosing gold for a page: new to the worker, even by answer, and the project's own first."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from django.db.models import Exists, OuterRef, QuerySet

from crowd.models import Answer, Gold, Hit, Standing

ROUNDS_IN_DECK = 8
# Gold is drawn from this many of a group's newest, so that workers get it in different orders.
CHOICE = 40


def _fresh(standing: Standing) -> QuerySet[Gold]:
    answered = Answer.objects.filter(worker=standing.worker_id, question=OuterRef("pk"))
    return Gold.objects.filter(
        ~Exists(answered),
        stage=standing.stage_id,
        state=Gold.State.ACTIVE,
        question__applies=True,
        question__free=0,
    )


def _abandoned(standing: Standing) -> set[int]:
    """Questions that the worker saw and never submitted."""
    hits = Hit.objects.filter(worker=standing.worker_id, state=Hit.State.EXPIRED)
    return {pk for ids in hits.values_list("question_ids", flat=True) for pk in ids}


def _groups(standing: Standing) -> list[tuple[str, str]]:
    gold = Gold.objects.filter(stage=standing.stage_id, state=Gold.State.ACTIVE)
    return sorted(gold.values_list("kind", "group").distinct())


def _rounds(piles: Iterable[Sequence[int]], least: int) -> list[list[int]]:
    """One from each pile in turn, while at least `least` piles last."""
    rounds = ([pk for pk in one if pk is not None] for one in zip_longest(*piles))
    return [one for one in rounds if len(one) >= least]


def _deal(standing: Standing, kind: str, size: int, chance: random.Random) -> list[int]:
    fresh = _fresh(standing).exclude(pk__in=_abandoned(standing)).filter(kind=kind)
    piles = []
    for group in (group for of_kind, group in _groups(standing) if of_kind == kind):
        newest = list(
            fresh.filter(group=group).order_by("-pk").values_list("pk", "origin")[:CHOICE]
        )
        chance.shuffle(newest)
        newest.sort(key=lambda gold: gold[1] == Gold.Origin.SHIPPED)
        piles.append([pk for pk, _ in newest[:size]])
    # Gold with one answer only would pass someone who always gives that answer.
    rounds = _rounds(piles, least=2)
    return [pk for one in rounds for pk in chance.sample(one, len(one))]


def draw(standing: Standing, kinds: Sequence[str], chance: random.Random) -> list[int]:
    """One gold question for each of `kinds`, as far as fresh gold lasts."""
    drawn: list[int] = []
    for kind, count in Counter(kinds).items():
        deck = standing.deck.get(kind, [])
        if len(deck) >= count:
            usable = set(_fresh(standing).filter(pk__in=deck).values_list("pk", flat=True))
            deck = [pk for pk in deck if pk in usable]
        if len(deck) < count:
            deck = _deal(standing, kind, max(ROUNDS_IN_DECK, count), chance)
        drawn += deck[:count]
        standing.deck[kind] = deck[count:]
    return drawn


def test_set(standing: Standing, size: int, chance: random.Random) -> list[int]:
    kinds = sorted({kind for kind, _ in _groups(standing)})
    decks = [_deal(standing, kind, size, chance) for kind in kinds]
    return [pk for one in _rounds(decks, least=1) for pk in one][:size]


def practice_set(standing: Standing, size: int) -> list[int]:
    """The same few explained questions for everyone, so that feedback gives little away."""
    explained = _fresh(standing).exclude(explanation="").order_by("pk")
    piles: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for pk, kind, group in explained.values_list("pk", "kind", "group")[:500]:
        piles[kind][group].append(pk)
    commonest_first = (sorted(groups.values(), key=len, reverse=True) for groups in piles.values())
    decks = [[pk for one in _rounds(groups, least=1) for pk in one] for groups in commonest_first]
    return [pk for one in _rounds(decks, least=1) for pk in one][:size]
