"""Whose view a predicate or a cue such as "according to" gives."""

from dataclasses import dataclass

from preprocess.lexicon import Lexicon
from preprocess.mentions import Phrase
from preprocess.syntax import Sentence, Word

RELATIVES = frozenset({"who", "which", "that", "whom"})
SUBJECTS = ("nsubj", "nsubj:pass", "nsubj:outer")
_SHARES_SUBJECT = ("conj", "xcomp", "advcl", "parataxis", "dep", "ccomp")


@dataclass(slots=True)
class Introduction:
    source: Phrase
    cue: Word
    """The predicate, or the source's own head where a preposition introduces it."""
    scope: Word
    """The word under which the source's content lies."""
    is_clear: bool
    """Whether a clause or "according to" shows that there is some content."""


def find_introductions(
    sentence: Sentence, phrases: dict[Word, Phrase], lexicon: Lexicon
) -> list[Introduction]:
    found = []
    for word in sentence:
        source, scope, is_clear = None, word, _has_content(word)
        if word.upos in ("VERB", "ADJ") and _introduces(word, lexicon):
            source = doer(word)
        elif word.upos == "NOUN" and word.lemma in lexicon.introducing_nouns:
            source = word.child("nmod:poss") or word.oblique("by", "from", "of")
            source = source or (word if is_clear else None)
            is_clear = False
        if source and (phrase := named(source, phrases)):
            found.append(Introduction(phrase, word, scope, is_clear))
        if follows_according_to(word) and (phrase := named(word, phrases)):
            found.append(Introduction(phrase, word, word.head or word, True))
    return found


def follows_according_to(word: Word) -> bool:
    return any(child.form.lower() == "according" for child in word.children)


def _introduces(word: Word, lexicon: Lexicon) -> bool:
    if word.dep == "amod" or word.form.lower() == "according":
        return False
    if word.lemma in lexicon.introducing_verbs or word.lemma in lexicon.modal_predicates:
        return True
    clause = word.child("ccomp")
    return word.upos == "VERB" and clause is not None and clause.has("mark", "that")


def _has_content(word: Word) -> bool:
    return word.lemma == "say" or word.dep == "parataxis" or bool(word.child("ccomp", "xcomp"))


def is_passive(word: Word) -> bool:
    return bool(word.child("aux:pass", "nsubj:pass", "csubj:pass"))


def doer(predicate: Word) -> Word | None:
    """The logical subject: through passives, relative clauses, control and coordination."""
    if agent := predicate.child("obl:agent"):
        return agent
    if is_passive(predicate):
        return predicate.oblique("by")
    for word in predicate.lineage():
        subject = word.child(*SUBJECTS)
        if word.dep.startswith("acl") and (not subject or subject.lemma in RELATIVES):
            return word.head
        if subject:
            return subject
        if word.dep == "xcomp" and word.head and (controller := word.head.child("obj", "iobj")):
            return controller
        if word.dep not in _SHARES_SUBJECT:
            break
    # A subject after its verb is often taken for an object: "...," said Ann Lee.
    return predicate.child("obj") if predicate.lemma == "say" else None


def named(word: Word, phrases: dict[Word, Phrase]) -> Phrase | None:
    """The mention for a noun phrase, which is a name where one stands beside the head."""
    phrase = phrases.get(word)
    if phrase and phrase.is_name and phrase.words[-1].entity[2:] == "PERSON":
        return phrase
    for child in word.children:
        other = phrases.get(child)
        if child.dep in ("appos", "flat") and other and other.is_name and other is not phrase:
            if not (phrase and phrase.is_name) or child.entity[2:] == "PERSON":
                return other
    return phrase
