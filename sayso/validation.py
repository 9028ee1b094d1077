"""What must be true of a document before it is stored or after it is read."""

import re

import orjson

from sayso.document import Document
from sayso.errors import InputError
from sayso.trees import broken_nodes

MAX_CHARACTERS = 1_000_000
MAX_ID = 200
MAX_NESTING = 32

_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")


def is_storable(text: str) -> bool:
    """Databases refuse NUL, and UTF-8 cannot hold half of a surrogate pair."""
    return not _NOT_TEXT.search(text)


def check_document(document: Document) -> None:
    """Refuse what no format can hold. Cycles pass: published corpora have them."""
    if not 0 < len(document.id) <= MAX_ID or not document.id.strip():
        raise InputError(f"a document's id must have 1 to {MAX_ID} characters")
    if cause := _fault(document):
        raise InputError(f"document {document.id!r}: {cause}")


def need_words(document: Document, purpose: str) -> None:
    if not document.has_words:
        raise InputError(f"document {document.id!r} has no text, which {purpose} needs")


def _fault(document: Document) -> str | None:
    if document.length > MAX_CHARACTERS:
        return f"the text is over the limit of {MAX_CHARACTERS:,} characters; split it"
    if document.id.splitlines() != [document.id]:
        return "the id holds a line break; remove it"
    values = [document.id, document.text, document.meta, document.extra]
    values += [node.id for node in document.nodes]
    values += [node.extra for node in document.nodes if node.extra]
    return _unstorable(values) or _misplaced_token(document) or next(broken_nodes(document), None)


def _unstorable(values: list) -> str | None:
    """Indented JSON shows both faults, and is many times quicker to make than a walk is."""
    too_deep = f"its data is nested more than {MAX_NESTING} deep; flatten it"
    not_text = "it holds a NUL or half of a surrogate pair; remove that character"
    try:
        dumped = orjson.dumps(values, str, orjson.OPT_INDENT_2 | orjson.OPT_NON_STR_KEYS)
    except orjson.JSONEncodeError as error:
        known = {"Recursion": too_deep, "surrogates": not_text}
        causes = (cause for word, cause in known.items() if word in str(error))
        return next(causes, f"its data cannot be written as JSON ({error}); mend it")
    if rb"\u0000" in dumped.replace(b"\\\\", b""):
        return not_text
    return too_deep if b"\n" + b"  " * (MAX_NESTING + 1) in dumped else None


def _misplaced_token(document: Document) -> str | None:
    reached, length = 0, document.length
    for sentence in document.sentences:
        if not sentence:
            return "a sentence has no tokens; remove it"
        for start, end in sentence:
            if not reached <= start < end <= length:
                return (
                    f"token [{start}, {end}] is empty, out of order or outside the text; "
                    "mend it, or leave `sentences` out"
                )
            reached = end
    return None
