"""Running a network over documents."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import torch

from parser.beliefs import Beliefs
from parser.calibration import Calibration
from parser.layout import Layout
from parser.network import Network
from parser.reading import Reading
from preprocess.segment import segment
from sayso.document import Document, Kind, Span
from sayso.errors import InputError
from sayso.validation import check_document

GROUP_WORDS = 2000
"""Short documents are encoded together until they add up to this."""


def tokenised(document: Document) -> Document:
    check_document(document)
    if not document.has_words:
        raise InputError(f"document {document.id!r} comes without its text, which the parser needs")
    sentences = document.sentences or segment(document.text)
    if document.nodes and not sentences:
        raise InputError(f"document {document.id!r} has nodes but no words")
    return replace(document, sentences=sentences)


def parse_documents(
    network: Network, calibration: Calibration, documents: Iterable[Document], keep_nodes: bool
) -> Iterator[Document]:
    for group in _groups(map(tokenised, documents)):
        with torch.inference_mode():
            readings = _read(network, calibration, [each for each in group if each.sentences])
            parsed = [
                _with_tree(each, next(readings), keep_nodes) if each.sentences else each
                for each in group
            ]
        yield from parsed


@torch.inference_mode()
def beliefs_about(
    network: Network, calibration: Calibration, document: Document, asked: dict[Kind, list[Span]]
) -> Beliefs:
    document = tokenised(document)
    for start, end in (span for spans in asked.values() for span in spans):
        if not (document.sentences and 0 <= start < end <= len(document.text)):
            raise InputError(f"span [{start}, {end}] is empty or outside document {document.id!r}")
    if not document.sentences:
        return Beliefs(document, {}, {})
    (reading,) = _read(network, calibration, [document])
    parsed = _with_tree(document, reading, keep_nodes=False)
    spans = {kind: {(start, end) for start, end in asked[kind]} for kind in Kind}
    for node in parsed.nodes:
        spans[node.kind].add(node.span)
    beliefs = reading.beliefs({kind: sorted(spans[kind]) for kind in Kind})
    return Beliefs(parsed, beliefs[Kind.EVENT], beliefs[Kind.CONCEIVER])


def _with_tree(document: Document, reading: Reading, keep_nodes: bool) -> Document:
    nodes = reading.kept_nodes(document.nodes) if keep_nodes else reading.found_nodes()
    return replace(document, nodes=nodes)


def _read(
    network: Network, calibration: Calibration, documents: list[Document]
) -> Iterator[Reading]:
    layouts = [Layout.of(document.text, document.sentences) for document in documents]
    for encoded in network.encode(layouts, [network.split(layout) for layout in layouts]):
        yield Reading(network, encoded, calibration)


def _groups(documents: Iterable[Document]) -> Iterator[list[Document]]:
    group, words = [], 0
    for document in documents:
        group.append(document)
        words += 1 + sum(map(len, document.sentences))
        if words >= GROUP_WORDS:
            yield group
            group, words = [], 0
    if group:
        yield group
