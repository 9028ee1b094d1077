"""Rank the conceivers that an event could belong to."""

from bisect import bisect_right
from dataclasses import dataclass, field

from preprocess.introducers import SUBJECTS, Introduction, named
from preprocess.mentions import Phrase
from preprocess.syntax import Sentence, Word
from sayso.document import Span

MOST_OPTIONS = 5
_WINDOW = 3
"""Sentences either side, within the paragraph."""
_NEAREST = 12
"""Phrases weighed from any one sentence, so that a list of names costs no more than prose."""


@dataclass(slots=True, eq=False)
class Reading:
    """One sentence and what the rules found in it."""

    words: Sentence
    paragraph: int
    phrases: dict[Word, Phrase]
    introductions: list[Introduction]
    quoted: set[Word] = field(default_factory=set)
    weights: dict[Phrase, float] = field(default_factory=dict)
    """How much each phrase looks like a source, whatever the event."""


def mark_quotations(readings: list[Reading]) -> None:
    """A quotation left open ends with its paragraph, since the next one opens it again."""
    inside, paragraph = False, -1
    for reading in readings:
        inside, paragraph = inside and reading.paragraph == paragraph, reading.paragraph
        for word in reading.words:
            if word.form in ('"', "“", "”", "«", "»"):
                inside = word.form in "“«" or (word.form == '"' and not inside)
            elif inside:
                reading.quoted.add(word)


def weigh_sources(reading: Reading) -> None:
    weights: dict[Phrase, float] = {}
    for word, phrase in reading.phrases.items():
        if word is phrase.head and phrase.can_conceive:
            if word.dep in SUBJECTS or word.dep == "obl:agent":
                weights[named(word, reading.phrases) or phrase] = 3
            elif phrase.is_name and word.entity[2:] not in ("GPE", "NORP"):
                weights.setdefault(phrase, 0.5 if word.dep == "compound" else 1.5)
    for introduction in reading.introductions:
        source = introduction.source
        weight = 4 + 2 * introduction.is_clear + source.can_conceive
        weights[source] = max(weights.get(source, 0), weight)
    best = sorted(weights, key=weights.__getitem__, reverse=True)[:_NEAREST]
    reading.weights = {phrase: weights[phrase] for phrase in best}


class Ranker:
    def __init__(self, readings: list[Reading]) -> None:
        self.readings = readings
        mark_quotations(readings)
        for reading in readings:
            weigh_sources(reading)
        self.speakers = [
            (number, introduction.source)
            for number, reading in enumerate(readings)
            for introduction in reading.introductions
            if introduction.cue not in reading.quoted and introduction.is_clear
        ]

    def options(self, number: int, events: list[Word]) -> list[list[Span]]:
        """The options of each of one sentence's events, likeliest first."""
        reading = self.readings[number]
        shared = {
            quoted: self._scores(number, quoted) for quoted in {e in reading.quoted for e in events}
        }
        return [self._ranked(reading, event, shared[event in reading.quoted]) for event in events]

    def _scores(self, number: int, quoted: bool) -> dict[Phrase, float]:
        here, scores = self.readings[number], {}
        for other in range(max(0, number - _WINDOW), min(len(self.readings), number + _WINDOW + 1)):
            reading = self.readings[other]
            if reading.paragraph == here.paragraph:
                distance = (
                    0 if other == number else 2 + 0.5 * abs(other - number) + (other > number)
                )
                for phrase, weight in reading.weights.items():
                    speaks = quoted and phrase.head not in reading.quoted
                    scores[phrase] = weight - distance + 3 * speaks
        if quoted:
            before = bisect_right(self.speakers, number - 1, key=lambda speaker: speaker[0])
            for rank, (_, phrase) in enumerate(
                reversed(self.speakers[max(0, before - 2) : before])
            ):
                scores[phrase] = max(scores.get(phrase, 0), 6 - 2 * rank)
        return scores

    def _ranked(self, reading: Reading, event: Word, shared: dict[Phrase, float]) -> list[Span]:
        scores = dict(shared)
        heights = {word: height for height, word in enumerate(event.lineage())}
        for introduction in reading.introductions:
            if introduction.scope in heights and introduction.cue is not event:
                bonus = (10 if introduction.is_clear else 7) + 1 / (1 + heights[introduction.scope])
                scores[introduction.source] = max(scores.get(introduction.source, 0), bonus)
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)[:MOST_OPTIONS]
        return [phrase.span for phrase in ranked if phrase.span != event.span]
