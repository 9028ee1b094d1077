"""Run every rule over a document's trees."""

from bisect import bisect_right

from preprocess.candidates import Candidates, EventCandidate, Mention
from preprocess.events import find_events
from preprocess.introducers import find_introductions
from preprocess.lexicon import Lexicon
from preprocess.mentions import find_phrases
from preprocess.modals import rule_parents
from preprocess.options import Ranker, Reading
from preprocess.segment import paragraphs
from preprocess.syntax import Sentence, Word
from sayso.document import Span


def apply_rules(
    text: str, sentences: list[list[Span]], trees: list[Sentence], lexicon: Lexicon
) -> Candidates:
    found = Candidates(sentences, paragraphs(text), [], [])
    readings = [_read(tree, found.paragraphs, lexicon) for tree in trees if tree]
    ranker = Ranker(readings)
    for number, reading in enumerate(readings):
        events = find_events(reading.words, lexicon)
        parents = rule_parents(events, reading.phrases, lexicon)
        for word, options in zip(events, ranker.options(number, list(events)), strict=True):
            found.events.append(EventCandidate(word.span, events[word], options, parents.get(word)))
        found.mentions += _mentions(reading, events)
    return found


def _read(tree: Sentence, paragraphs: list[Span], lexicon: Lexicon) -> Reading:
    paragraph = bisect_right(paragraphs, tree[0].span[0], key=lambda span: span[0])
    phrases = find_phrases(tree, lexicon)
    return Reading(tree, paragraph, phrases, find_introductions(tree, phrases, lexicon))


def _mentions(reading: Reading, events: dict[Word, bool]) -> list[Mention]:
    mentions = {
        phrase: Mention(phrase.span, phrase.head.depth) for phrase in reading.phrases.values()
    }
    for introduction in sorted(reading.introductions, key=lambda found: not found.is_clear):
        mention = mentions[introduction.source]
        if not mention.introduced and events.get(introduction.cue):
            mention.predicate = introduction.cue.span
        mention.introduced = True
    return list(mentions.values())
