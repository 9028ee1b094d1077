"""Whose view a predicate or a cue such as "according to" gives."""

from dataclasses import dataclass

from preprocess.lexicon import Lexicon
from preprocess.mentions import Phrase
from preprocess.syntax import Sentence, Word

RELATIVES = frozenset({"who", "which", "that", "whom"})
SUBJECTS = ("nsubj", "nsubj:pass", "nsubj:outer")
_QUANTITIES = ("number", "lot", "couple", "handful", "dozen")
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
            source = _name_set_off(word, sentence, phrases) or _speaker(word, sentence)
            if word.dep == "parataxis" or (word.lemma == "say" and not word.child("ccomp")):
                scope = word.head or word  # tucked in: The dam, he said, will hold.
        elif word.upos == "NOUN" and word.lemma in lexicon.introducing_nouns:
            owner = word.child("nmod:poss") or word.oblique("by", "from", "of")
            source = owner or word.child("compound")
            if word.child("ccomp", "acl") and word in phrases:  # "reports that the dam broke"
                found.append(Introduction(phrases[word], word, word, False))
            is_clear = False
        if not source and _is_mistaken_verb(word, sentence, lexicon):
            source, is_clear = sentence[word.index - 1], False
        if source and (phrase := named(source, phrases)):
            found.append(Introduction(phrase, word, scope, is_clear))
        if follows_according_to(word) and (phrase := named(word, phrases)):
            *_, root = word.lineage()
            found.append(Introduction(phrase, word, root, True))
            if owner := word.child("nmod:poss") or word.oblique("of", "by", "from"):
                if phrase := named(owner, phrases):
                    found.append(Introduction(phrase, word, root, False))
    return found


def follows_according_to(word: Word) -> bool:
    return any(child.form.lower() == "according" or child.form == "Per" for child in word.children)


def _introduces(word: Word, lexicon: Lexicon) -> bool:
    if word.dep == "amod" or word.form.lower() == "according":
        return False
    if word.lemma == "like":
        return bool(word.child("aux"))
    if word.lemma in lexicon.introducing_verbs or word.lemma in lexicon.modal_predicates:
        return True
    clause = word.child("ccomp")
    return word.upos == "VERB" and clause is not None and clause.has("mark", "that")


def _is_mistaken_verb(word: Word, sentence: Sentence, lexicon: Lexicon) -> bool:
    """In "police claim that", the verb is often tagged as a noun, or loses its subject."""
    after_noun = word.index > 0 and sentence[word.index - 1].upos in ("NOUN", "PROPN", "PRON")
    if not after_noun or word.lemma not in lexicon.introducing_verbs:
        return False
    return word.upos == "VERB" or any(
        w.form == "that" for w in sentence[word.index + 1 : word.index + 2]
    )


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
    return None


def _name_set_off(verb: Word, sentence: Sentence, phrases: dict[Word, Phrase]) -> Word | None:
    """The name in "the head of the union, Ann Lee, said", which parsers attach in many ways."""
    subject = verb.child("nsubj")
    if not subject or subject.index > verb.index - 2 or sentence[verb.index - 1].form != ",":
        return None
    name = phrases.get(sentence[verb.index - 2])
    if name and name.is_person and not name.head.child("case") and name.head.dep != "obj":
        return name.head
    return None


def _speaker(verb: Word, sentence: Sentence) -> Word | None:
    """The doer, allowing for parsers' trouble with a subject after its verb: "...," said Lee."""
    follows_comma = verb.index and sentence[verb.index - 1].upos == "PUNCT"
    if (
        follows_comma
        and verb.form.endswith(("ed", "s", "said", "wrote"))
        and verb.dep in ("root", "parataxis")
        and not verb.child("nsubj")
    ):
        after = (w for w in verb.children if w.index > verb.index and not w.child("case"))
        if noun := next((w for w in after if w.upos in ("PROPN", "NOUN")), None):
            return noun
    return doer(verb)


def named(word: Word, phrases: dict[Word, Phrase]) -> Phrase | None:
    """The mention for a noun phrase: "officials" in "a number of officials", a name over a role."""
    if word.lemma in _QUANTITIES:
        word = word.oblique("of") or word
    phrase = phrases.get(word)
    if phrase and (phrase.is_person or (phrase.is_name and word.form.isupper())):
        return phrase
    for child in word.children:
        other = phrases.get(child)
        stands_beside = child.dep in ("appos", "flat") or (
            child.index == word.index + 1 and not child.child("case")
        )
        if stands_beside and other and other.is_name and other is not phrase:
            if other.is_person or not (phrase and phrase.is_name):
                return other
    return phrase
