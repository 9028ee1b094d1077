"""Names, head nouns and pronouns, each with the span that it would have as a conceiver."""

from collections.abc import Iterator
from dataclasses import dataclass

from preprocess.lexicon import Lexicon
from preprocess.syntax import Sentence, Word
from sayso.document import Span

_NAMED = ("PERSON", "ORG", "GPE", "FAC", "WORK_OF_ART", "LAW", "PRODUCT")
_PERSONAL = frozenset(
    "i me we us you he him she her they them it some many most others those both all none "
    "everyone everybody someone somebody anyone nobody one few several".split()
)
_ARGUMENTS = ("nsubj", "nsubj:pass", "obj", "obl", "obl:agent")
_PARTICLES = frozenset("al bin da de del della der di du el ibn la le van von".split())


@dataclass(slots=True, eq=False)
class Phrase:
    """A mention while the rules work on it."""

    words: list[Word]
    head: Word
    is_name: bool
    can_conceive: bool
    """Whether it is the kind of thing that holds a view: a person, a group or a document."""

    @property
    def span(self) -> Span:
        return self.words[0].span[0], self.words[-1].span[1]


def find_phrases(sentence: Sentence, lexicon: Lexicon) -> dict[Word, Phrase]:
    """The phrase that each nominal word belongs to, in order. A title belongs to its name."""
    phrases: dict[Word, Phrase] = {}
    for run in _names(sentence):
        words = _without_title(run, lexicon)
        head = min(run, key=lambda word: word.depth)
        can_conceive = not head.entity or head.entity[2:] in ("PERSON", "ORG", "GPE", "NORP")
        phrases.update(dict.fromkeys(run, Phrase(words, head, True, can_conceive)))
    for word in sentence:
        if word not in phrases and (word.upos in ("NOUN", "PRON") or word.dep in _ARGUMENTS):
            can_conceive = word.lemma in lexicon.conceiver_nouns and word.upos != "PRON"
            can_conceive = can_conceive or word.form.lower() in _PERSONAL
            phrases[word] = Phrase([word], word, False, can_conceive)
    return {word: phrases[word] for word in sentence if word in phrases}


def _names(sentence: Sentence) -> Iterator[list[Word]]:
    run: list[Word] = []
    for word in [*sentence, None]:
        if run and not (word and _continues(run[-1], word)):
            while run and not _is_name_word(run[-1]):
                run.pop()
            if run:
                yield run
            run = []
        if word and (run or _is_name_word(word)):
            run.append(word)


def _is_name_word(word: Word) -> bool:
    if word.form.islower() or word.upos in ("DET", "PUNCT", "PART", "PRON", "ADP", "CCONJ"):
        return False
    if word.upos == "PROPN" or word.entity[2:] in _NAMED:
        return True
    return word.index > 0 and word.form[0].isupper() and word.upos in ("NOUN", "ADJ")


def _continues(last: Word, word: Word) -> bool:
    if word.entity[:1] == "I" and word.entity[2:] in _NAMED:
        return True
    if word.form in _PARTICLES:
        return True
    if word.form == "of":
        return False
    if not _is_name_word(word):
        return False
    if word.entity in ("B-DATE", "B-TIME") or word.dep == "obl:unmarked":
        return False
    return not (word.entity == "B-PERSON" and last.entity[2:] != "PERSON")


def _without_title(run: list[Word], lexicon: Lexicon) -> list[Word]:
    if run[-1].entity[2:] != "ORG":
        for index in range(len(run) - 2, -1, -1):
            if _is_title(run[index], lexicon) and _is_name_word(run[index + 1]):
                if not _is_title(run[-1], lexicon) or run[-1].entity[2:] == "PERSON":
                    return run[index + 1 :]
                break
    return run


def _is_title(word: Word, lexicon: Lexicon) -> bool:
    return word.form.lower().rstrip(".") in lexicon.titles
