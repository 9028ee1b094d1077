"""Modal predicates and their complements, which are attached without asking anyone."""

from typing import Literal

from preprocess.introducers import is_passive, named
from preprocess.lexicon import Lexicon
from preprocess.mentions import Phrase
from preprocess.syntax import Word
from sayso.document import Span

RuleParent = Span | Literal["unspecified"]


def rule_parents(
    events: dict[Word, bool], phrases: dict[Word, Phrase], lexicon: Lexicon
) -> dict[Word, RuleParent]:
    """Only the plain cases: a wrong parent here is never put right, so doubt goes to the crowd."""
    parents: dict[Word, RuleParent] = {}
    for word in events:
        complement = modal_complement(word, lexicon)
        if complement and complement in events:
            parents[complement] = word.span
            if word not in parents and (wanter := _wanter(word, phrases)):
                parents[word] = wanter
    return parents


def modal_complement(word: Word, lexicon: Lexicon) -> Word | None:
    if word.upos != "VERB" or word.lemma not in lexicon.modal_predicates:
        return None
    if word.lemma == "like" and not word.has("aux", "would", "'d"):
        return None
    complement = word.child("xcomp", "ccomp")
    return complement if complement and complement.index > word.index else None


def _wanter(predicate: Word, phrases: dict[Word, Phrase]) -> RuleParent | None:
    if is_passive(predicate):
        return None if predicate.oblique("by") else "unspecified"
    subject = predicate.child("nsubj")
    phrase = subject and named(subject, phrases)
    return phrase.span if phrase and phrase.can_conceive else None
