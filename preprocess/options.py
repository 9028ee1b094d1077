"""Rank the conceivers that an event could belong to."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from operator import itemgetter

from preprocess.introducers import RELATIVES, SUBJECTS, named
from preprocess.lexicon import Lexicon
from preprocess.mentions import Phrase
from preprocess.modals import is_modal
from preprocess.reading import QUOTATION_MARKS, Reading, mark_quotations
from preprocess.syntax import Word
from sayso.document import Span

USUAL_OPTIONS, MOST_OPTIONS = 5, 8
"""More are offered for a quoted event whose speaker the tree does not show."""
_WINDOW = 6
"""Sentences either side, within the paragraph."""
_NEAREST = 12
"""Phrases weighed from any one sentence, so that a list of names costs no more than prose."""
_FIRST_PERSON = frozenset("I we We me us my My our Our".split())


class Ranker:
    """Scores are on one rough scale: 10 and over governs the event, 5 and over is a speaker."""

    def __init__(self, readings: list[Reading], lexicon: Lexicon) -> None:
        self.readings, self.lexicon = readings, lexicon
        mark_quotations(readings)
        self.weights = [_weigh_sources(reading, lexicon) for reading in readings]
        self.speakers = [
            (number, speaker)
            for number, reading in enumerate(readings)
            if (speaker := _speaker(reading, self.weights[number]))
        ]

    def options(self, number: int, events: list[Word]) -> list[list[Span]]:
        """The options of each of one sentence's events, likeliest first."""
        reading = self.readings[number]
        states = {event in reading.quoted for event in events}
        shared = {quoted: self._scores(number, quoted) for quoted in states}
        return [self._ranked(reading, event, shared[event in reading.quoted]) for event in events]

    def _scores(self, number: int, quoted: bool) -> dict[Phrase, float]:
        here, scores = self.readings[number], {}
        for other in range(max(0, number - _WINDOW), min(len(self.readings), number + _WINDOW + 1)):
            reading = self.readings[other]
            if reading.paragraph == here.paragraph:
                distance = (other != number) * (1 + 0.3 * abs(other - number)) + 2 * (
                    other > number
                )
                for phrase, weight in self.weights[other].items():
                    speaks = quoted and phrase.head not in reading.quoted
                    scores[phrase] = weight - distance + 3 * (speaks and weight > 1)
        # Quotation marks get lost, but reported words still give themselves away.
        if quoted or any(w.form in QUOTATION_MARKS or w.form in _FIRST_PERSON for w in here.words):
            for phrase, score in self._speakers_around(number):
                scores[phrase] = max(scores.get(phrase, 0), score - 3 * (not quoted))
        return scores

    def _speakers_around(self, number: int) -> Iterator[tuple[Phrase, float]]:
        """Those whose quotation may run on into this sentence, from any paragraph."""
        before = bisect_left(self.speakers, number, key=itemgetter(0))
        for rank, (other, phrase) in enumerate(self.speakers[max(0, before - 3) : before][::-1]):
            yield phrase, (7 if self.weights[other][phrase] >= 5 else 5.5) - 1.2 * rank
        after = bisect_right(self.speakers, number, key=itemgetter(0))
        for other, phrase in self.speakers[after : after + 1]:
            reading = self.readings[other]
            if reading.paragraph <= self.readings[number].paragraph + 1:
                closes_quotation = reading.words[0] in reading.quoted
                yield phrase, 7.5 if closes_quotation else 3

    def _ranked(self, reading: Reading, event: Word, shared: dict[Phrase, float]) -> list[Span]:
        scores = dict(shared)
        heights = {word: height for height, word in enumerate(event.lineage())}
        own = set()
        for found in reading.introductions:
            if found.cue is event and not is_modal(event, self.lexicon):
                own.add(
                    found.source
                )  # "said" belongs to whoever reports it, not to the one who said
            elif found.scope in heights:
                score = (11 if found.is_clear else 7) + 1 / (1 + heights[found.scope])
                scores[found.source] = max(scores.get(found.source, 0), score)
            elif found.cue.index < event.index and found.source in scores:
                scores[found.source] += found.is_clear
        for phrase in own:
            if 1 < scores.get(phrase, 0) < 11:
                scores[phrase] = 1
        is_governed = any(
            found.is_clear and found.scope in heights for found in reading.introductions
        )
        limit = MOST_OPTIONS if event in reading.quoted and not is_governed else USUAL_OPTIONS
        return _best(scores, event, limit)


def _best(scores: dict[Phrase, float], event: Word, limit: int) -> list[Span]:
    options, seen = [], set()
    for phrase, score in sorted(scores.items(), key=itemgetter(1), reverse=True):
        if score <= 0 or len(options) == limit:
            break
        # The same name twice is a choice only where both mentions speak.
        form = phrase.words[-1].form.lower()
        if (form not in seen or score >= 4.5) and event not in phrase.words:
            options.append(phrase.span)
            seen.add(form)
    return options


def _weigh_sources(reading: Reading, lexicon: Lexicon) -> dict[Phrase, float]:
    """How much each phrase looks like a source, whatever the event; likeliest first."""
    weights: dict[Phrase, float] = {}
    names = (p for p in reading.phrases.values() if p.is_name and p.can_conceive)
    first = next((name for name in names if _stands_alone(name.head)), None)
    for word, phrase in reading.phrases.items():
        if word is not phrase.head or word.lemma in RELATIVES:
            continue
        # A sentence's first name is usually its subject, even where the parse has lost it.
        is_subject = word.dep in (*SUBJECTS, "obl:agent") or (phrase.is_name and phrase is first)
        if word.lemma in lexicon.document_nouns and word.dep != "compound":
            weights[phrase] = 3
        elif not phrase.can_conceive:
            if is_subject and word.upos != "PRON":
                weights[phrase] = 2 if phrase.is_name else 0.8
        elif is_subject:
            is_dummy = word.lemma == "it" or (word.upos == "PRON" and word in reading.quoted)
            weights[named(word, reading.phrases) or phrase] = 1 if is_dummy else 3
        elif phrase.is_name and word.entity[2:] not in ("GPE", "NORP"):
            weights.setdefault(phrase, 0.5 if word.dep == "compound" else 1.5 + phrase.is_person)
        elif word.upos == "NOUN" and word.dep != "compound":
            weights.setdefault(phrase, 0.4)
    for found in reading.introductions:
        weight = 3 + 2 * found.is_clear + 2 * found.source.can_conceive
        weights[found.source] = max(weights.get(found.source, 0), weight)
    return dict(sorted(weights.items(), key=itemgetter(1), reverse=True)[:_NEAREST])


def _stands_alone(word: Word) -> bool:
    return word.dep not in ("compound", "amod", "nmod:poss") and not word.child("case")


def _speaker(reading: Reading, weights: dict[Phrase, float]) -> Phrase | None:
    """The one most likely to own a quotation that starts or ends here."""
    least = 1.5 if reading.quoted or reading.words[-1].form == ":" else 2.5
    outside = (
        p for p, weight in weights.items() if weight >= least and p.head not in reading.quoted
    )
    return next((phrase for phrase in outside if phrase.head.form not in _FIRST_PERSON), None)
