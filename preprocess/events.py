"""Which words may be events, and which are sure enough to pass unasked."""

from preprocess.lexicon import Lexicon
from preprocess.syntax import Sentence, Word

_AUXILIARIES = ("aux", "aux:pass")
_MODALS = frozenset("can could may might must shall should will would ought ca wo 'll".split())
_PREPOSITIONS = frozenset(
    "according including following regarding concerning excluding pending".split()
)
_MODIFIERS = ("amod", "compound", "flat", "case", "mark", "fixed")
_CLAUSES = ("root", "ccomp", "advcl", "acl", "acl:relcl", "parataxis", "csubj")
_SUBJECTS = ("nsubj", "nsubj:pass", "csubj", "expl")


def find_events(sentence: Sentence, lexicon: Lexicon) -> dict[Word, bool]:
    """The candidates in order, each with whether it is surely a main verb."""
    events = {}
    for word in sentence:
        if word.upos in ("VERB", "AUX"):
            if _may_be_main_verb(word, sentence):
                events[word] = _is_surely_main_verb(word)
        elif word.upos != "PUNCT" and (_is_predicate(word) or _is_event_noun(word, lexicon)):
            events[word] = False
    return events


def _may_be_main_verb(word: Word, sentence: Sentence) -> bool:
    form = word.form.lower()
    if word.dep in _AUXILIARIES or form in _MODALS or form in _PREPOSITIONS:
        return False
    if word.dep == "cop":
        return word.head is not None and not _names_a_quality(word.head)
    if form == "going" or word.lemma == "have":
        following = sentence[word.index + 1 : word.index + 2]
        return not any(w.lemma == "to" and w.dep == "mark" for w in following)
    return True


def _names_a_quality(predicate: Word) -> bool:
    """After "be", an adjective or a noun is the event; a place or a clause leaves it to "be"."""
    return predicate.upos in ("ADJ", "NOUN") and not predicate.child("case")


def _is_surely_main_verb(word: Word) -> bool:
    return word.dep not in (*_MODIFIERS, "cop", "dep") and word.lemma != "be"


def _is_predicate(word: Word) -> bool:
    if word.child("cop"):
        return not word.child("case")
    if word.dep == "conj" and word.head and word.head.child("cop"):
        return word.upos in ("ADJ", "NOUN")
    return word.dep in _CLAUSES and word.upos in ("ADJ", "NOUN") or bool(word.child(*_SUBJECTS))


def _is_event_noun(word: Word, lexicon: Lexicon) -> bool:
    return may_be_event_noun(word) and word.lemma in lexicon.event_nouns


def may_be_event_noun(word: Word) -> bool:
    """Whether the word stands where an event noun can: not in a name, nor as a modifier."""
    return word.upos == "NOUN" and word.dep != "compound"
