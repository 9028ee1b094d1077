"""TimeML: an article with its sentences and marked events, but no tree.

The events are in `document.extra["events"]`, each with `id`, `instance`, `start` and `end`.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from sayso.document import Document, Span
from sayso.errors import InputError, located
from sayso.formats.text import FilePath, files_in
from sayso.tokens import fit_tokens
from sayso.validation import MAX_NESTING, check_document

MAX_BYTES = 20_000_000

# Sentences often come tokenised. Where they do not, this parts the plainest punctuation.
_TOKEN = re.compile(r"""[^\s"()]+?(?=[,;:!?]?(?:[\s"()]|$)|\.["')]?$)|\S""")
_META = {"DOCID": "docid", "TITLE": "title", "EXTRAINFO": "title"}


class _Collector:
    """An XML parser's target, which notes where each element lies in the text."""

    def __init__(self) -> None:
        self.text: list[str] = []
        self.length = 0
        self.open: list[tuple[str, dict[str, str], int]] = []
        self.elements: dict[str, list[tuple[dict[str, str], Span]]] = {}

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self.open) >= MAX_NESTING:
            raise InputError(f"elements are nested more than {MAX_NESTING} deep; flatten them")
        tag = tag.rpartition("}")[2].upper()
        if tag == "S" and self.text and not self.text[-1][-1:].isspace():
            self.data("\n")
        self.open.append((tag, attributes, self.length))

    def data(self, text: str) -> None:
        self.text.append(text)
        self.length += len(text)

    def end(self, _: str) -> None:
        tag, attributes, start = self.open.pop()
        self.elements.setdefault(tag, []).append((attributes, (start, self.length)))


def read_numbered(path: FilePath) -> Iterator[tuple[None, Document]]:
    return ((None, read_timeml(file)) for file in files_in(path, ".tml"))


def read_timeml(path: FilePath) -> Document:
    """Entities are refused, and nothing outside the file is ever opened."""
    with located(path):
        found = _parse(Path(path))
        document = _document(Path(path).stem, "".join(found.text), found.elements)
        check_document(document)
    return document


def _parse(path: Path) -> _Collector:
    found = _Collector()
    parser = DefusedXMLParser(target=found)
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise InputError(f"the file is over the limit of {MAX_BYTES:,} bytes; split it")
        parser.feed(content.lstrip())
        parser.close()
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror}); check the path") from error
    except DefusedXmlException as error:
        raise InputError("XML entities are not allowed; write their text out") from error
    except (ParseError, ValueError, LookupError) as error:
        raise InputError(f"not well-formed XML ({error}); mend it, and save it as UTF-8") from error
    return found


def _document(name: str, whole: str, elements: dict[str, list]) -> Document:
    if len(elements.get("TEXT", [])) != 1:
        raise InputError("a TimeML file must have one TEXT element")
    first, last = _trimmed(whole, elements["TEXT"][0][1])
    document = Document(name, whole[first:last])

    def inside(tag: str) -> Iterator[tuple[dict[str, str], Span]]:
        for attributes, span in elements.get(tag, []):
            start, end = _trimmed(whole, span)
            if first <= start < end <= last:
                yield attributes, (start - first, end - first)

    for tag, key in _META.items():
        for _, (start, end) in elements.get(tag, [])[:1]:
            document.meta.setdefault(key, whole[start:end].strip())
    for attributes, _ in elements.get("TIMEX3", []):
        if attributes.get("functionInDocument") == "CREATION_TIME":
            document.meta["date"] = attributes.get("value", "")
    document.extra["events"] = events = _events(list(inside("EVENT")), elements)
    # Text between marked sentences is a sentence too, so that no event falls outside one.
    cuts = sorted({offset for _, span in inside("S") for offset in span})
    if not cuts:
        return document
    for start, end in zip([0, *cuts], [*cuts, len(document.text)], strict=True):
        if tokens := [token.span() for token in _TOKEN.finditer(document.text, start, end)]:
            document.sentences.append(tokens)
    return fit_tokens(document, [(event["start"], event["end"]) for event in events])


def _events(marked: list[tuple[dict[str, str], Span]], elements: dict[str, list]) -> list[dict]:
    made = [attributes for attributes, _ in elements.get("MAKEINSTANCE", [])]
    instances = {instance.get("eventID"): instance.get("eiid") for instance in reversed(made)}
    events: dict[str, dict] = {}
    for attributes, (start, end) in marked:
        name = attributes.get("eid")
        if not name or name in events:
            raise InputError(f"every EVENT needs an `eid` of its own, but one has {name!r}")
        instance = attributes.get("eiid") or instances.get(name) or ""
        events[name] = {"id": name, "instance": instance, "start": start, "end": end}
    return list(events.values())


def _trimmed(text: str, span: Span) -> Span:
    words = text[span[0] : span[1]]
    start = span[1] - len(words.lstrip())
    return start, start + len(words.strip())
