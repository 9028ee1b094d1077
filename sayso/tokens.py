"""Between offsets in a text and positions among its tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from sayso.document import Document, Span
from sayso.errors import InputError

Position = tuple[int, int, int]
"""Sentence, first token and last token, counted from 0, last included."""


class TokenIndex:
    """Finds the tokens that a span touches."""

    def __init__(self, document: Document) -> None:
        if document.nodes:
            _need_tokens(document)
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


def fit_tokens(document: Document, spans: Iterable[Span] | None = None) -> Document:
    """A copy in which each node, or each of `spans`, is whole tokens of one sentence.

    Tokens are cut and sentences joined only where that needs it.
    """
    spans = [node.span for node in document.nodes] if spans is None else list(spans)
    if spans or document.text.strip():
        _need_tokens(document)
    cuts = sorted({offset for span in spans for offset in span})
    spans.sort()
    reach = [0, *accumulate((end for _, end in spans), max)]
    sentences: list[list[Span]] = []
    for tokens in document.sentences:
        if not sentences or reach[bisect_left(spans, (sentences[-1][-1][1],))] <= tokens[0][0]:
            sentences.append([])
        for start, end in tokens:
            inside = cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]
            sentences[-1] += pairwise([start, *inside, end])
    return replace(document, sentences=sentences)


def align_tokens(
    pieces: Sequence[str], sentences: Sequence[Sequence[str]]
) -> tuple[str, list[list[Span]]]:
    """Like `join_tokens`, but keeps each sentence's own text if its tokens are found in it."""
    texts, spans, offset = [], [], 0
    for piece, words in zip(pieces, sentences, strict=True):
        tokens = _find_tokens(piece, words)
        if tokens is None:
            piece, (tokens,) = join_tokens([words])
            piece += "\n"
        spans.append([(offset + start, offset + end) for start, end in tokens])
        texts.append(piece)
        offset += len(piece)
    return "".join(texts), spans


def _find_tokens(text: str, words: Sequence[str]) -> list[Span] | None:
    tokens, end = [], 0
    for word in words:
        start = text.find(word, end)
        if start < 0:
            return None
        end = start + len(word)
        tokens.append((start, end))
    return tokens


def sentence_pieces(document: Document) -> list[str]:
    """The whole text, cut where each sentence but the first starts."""
    cuts = [0, *(tokens[0][0] for tokens in document.sentences[1:]), len(document.text)]
    return [document.text[start:end] for start, end in pairwise(cuts)][: len(document.sentences)]


def _need_tokens(document: Document) -> None:
    if not document.sentences:
        raise InputError(f"document {document.id!r} has no `sentences`; `convert` adds them")
