"""Between offsets in a text and positions among its tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from sayso.document import Document, Span
from sayso.errors import InputError

Position = tuple[int, int, int]
"""Sentence, first token and last token, counted from 0, last included."""


class TokenIndex:
    """Finds the tokens that a span touches."""

    def __init__(self, document: Document) -> None:
        if document.nodes and not document.sentences:
            raise InputError(f"document {document.id!r} has no `sentences`; `convert` adds them")
        self._sentences = document.sentences
        self._places = [(s, t) for s, row in enumerate(self._sentences) for t in range(len(row))]
        self._starts = [start for tokens in self._sentences for start, _ in tokens]
        self._ends = [end for tokens in self._sentences for _, end in tokens]

    def position(self, span: Span) -> Position:
        """A span that runs past the end of its sentence is cut there."""
        first = min(bisect_right(self._ends, span[0]), len(self._places) - 1)
        last = max(bisect_left(self._starts, span[1]) - 1, first)
        sentence, token = self._places[first]
        return sentence, token, min(token + last - first, len(self._sentences[sentence]) - 1)


def span_at(sentences: Sequence[Sequence[Span]], position: Position) -> Span:
    sentence, first, last = position
    if not (0 <= sentence < len(sentences) and 0 <= first <= last < len(sentences[sentence])):
        raise InputError("it points past the words of its sentence; check the token numbers")
    return sentences[sentence][first][0], sentences[sentence][last][1]


def join_tokens(sentences: Iterable[Sequence[str]]) -> tuple[str, list[list[Span]]]:
    """A text with spaces between tokens and a sentence a line, and the tokens' offsets in it."""
    lines, spans, offset = [], [], 0
    for words in sentences:
        tokens = []
        for word in words:
            tokens.append((offset, offset + len(word)))
            offset += len(word) + 1
        lines.append(" ".join(words))
        spans.append(tokens)
    return "\n".join(lines), spans


def token_words(document: Document) -> list[list[str]]:
    """Each sentence's tokens, for formats that part them by spaces: inner spaces become `_`."""
    return [
        ["_".join(document.text[start:end].split()) or "_" for start, end in tokens]
        for tokens in document.sentences
    ]
