"""Which event introduces a source, and what that commits the outer source to.

A tree does not link a conceiver to its predicate, so the link is inferred from word and place.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto

from sayso.document import Document, Kind, Node


class Stance(Enum):
    REPORT = auto()
    FACTIVE = auto()
    COUNTERFACTIVE = auto()
    MODAL = auto()


def _forms(verb: str) -> Iterator[str]:
    """More than English has: a form that does not exist is never looked up."""
    yield from (verb, f"{verb}s", f"{verb}es", f"{verb[:-1]}ies", f"{verb[:-1]}ied")
    for stem in (verb.removesuffix("e"), verb + verb[-1]):
        yield from (f"{stem}ed", f"{stem}ing")


_VERBS = {
    Stance.REPORT: """accuse acknowledge add admit agree allege announce argue ask assert assume
        believe claim comment complain concede conclude confirm consider contend declare deny
        describe doubt estimate explain feel felt find found indicate inform insist maintain
        mention note predict promise recall reply report respond rumor rumour say said show shown
        speculate state stress suggest suppose suspect tell told testify think thought threaten
        tweet understand understood urge vow warn write wrote written""",
    Stance.FACTIVE: """aware discover forget forgot forgotten glad know knew known learn learnt
        notice realise realize recognise recognize regret remember resent reveal sorry unaware""",
    Stance.COUNTERFACTIVE: "feign pretend",
    Stance.MODAL: "aim decide desire expect fear hope intend like need plan prefer want wish",
}
_STANCES = {
    form: stance
    for stance, verbs in _VERBS.items()
    for verb in verbs.split()
    for form in _forms(verb)
}
_RELATIVE = re.compile(r"\b(?:who|which)\s+(?:\w+\s+)?$", re.IGNORECASE)
_ACCORDING_TO = re.compile(r"\baccording\s+to\s[^,;:\n]*$", re.IGNORECASE)
_KNOWN_AS = re.compile(r"known\s+(?:as|for)\b", re.IGNORECASE)
_OPEN_QUESTION = re.compile(r"\s+(?:whether|if|which|to)\b", re.IGNORECASE)

REACH = 200
"""The most characters between a conceiver and its predicate."""


def stance(document: Document, event: Node) -> Stance | None:
    if _KNOWN_AS.match(document.text, event.start):
        return None
    found = _STANCES.get(document.words(event).lower())
    # "Knows whether" and "remembered to" presuppose nothing.
    if found == Stance.FACTIVE and _OPEN_QUESTION.match(document.text, event.end):
        return Stance.REPORT
    return found


def introducer(document: Document, conceiver: Node, nearby: list[Node]) -> Node | None:
    """The conceiver's predicate among the unclaimed predicates near it in its sentence."""
    if _ACCORDING_TO.search(document.text[max(conceiver.start - 80, 0) : conceiver.start]):
        return None

    def fits(event: Node) -> bool:
        own = event.parent == conceiver.id and stance(document, event) == Stance.MODAL
        return event.kind == Kind.EVENT and (own or event.parent == conceiver.parent)

    def unlikeliness(event: Node) -> tuple:
        before = event.start < conceiver.start
        inverted = before and not document.text[event.end : conceiver.start].strip()
        aside = _RELATIVE.search(document.text[max(event.start - 30, 0) : event.start])
        own = event.parent == conceiver.id
        return bool(aside), before and not inverted, own, abs(event.start - conceiver.start)

    return min(filter(fits, nearby), key=unlikeliness, default=None)
