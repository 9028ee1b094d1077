"""The whole network: encoder, tagger and head."""

from copy import deepcopy
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from parser.config import ModelConfig
from parser.encoder import Encoder
from parser.heads import BiaffineHead, Context, PaperHead, feed_forward
from parser.layout import Layout
from parser.mentions import TAGS, Mention
from parser.pairs import Table, candidate_parents
from parser.pretrained import load_pretrained
from parser.subwords import Rows, Splitter
from sayso.document import ROOTS
from sayso.strengths import Strength

IMPOSSIBLE = -1e4


@dataclass
class Encoded:
    """One document's tag scores [words, TAGS], and the word vectors for the head."""

    layout: Layout
    tags: Tensor
    words: Tensor


@dataclass
class Attachments:
    """`options` [children, options] numbers the roots, then the mentions; -1 is an empty place."""

    options: np.ndarray
    parents: Tensor
    strengths: Tensor


class Network(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        model, tokenizer = load_pretrained(config)
        models = [model, deepcopy(model)] if config.architecture == "pipeline" else [model]
        self.config = config
        self.split = Splitter(tokenizer, config.window, by_sentence=config.is_papers)
        encoders = [Encoder(model, config) for model in models]
        self.encoders = nn.ModuleList(encoders)
        size = encoders[0].size
        self.dropout = nn.Dropout(0.1)
        self.context = None if config.is_papers else Context(size, config.width)
        self.tagger = feed_forward(size, config.width, TAGS)
        head = PaperHead if config.is_papers else BiaffineHead
        self.head = head(size, config.width, len(Strength))

    def encode(self, layouts: list[Layout], rows: list[Rows]) -> list[Encoded]:
        """The pipeline tags with its first encoder and attaches with its second."""
        outputs = [encoder(rows) for encoder in self.encoders]
        encoded = []
        for layout, *vectors in zip(layouts, *outputs, strict=True):
            vectors = [self.dropout(words) for words in vectors]
            if self.context is not None:
                vectors = [self.context(vectors[0], layout)]
            encoded.append(Encoded(layout, self.tagger(vectors[0]), vectors[-1]))
        return encoded

    def attach(self, encoded: Encoded, mentions: list[Mention]) -> Attachments:
        table = Table.of(mentions)
        candidates = candidate_parents(table, encoded.layout, self.config.is_papers)
        parents, strengths = self.head(encoded.words, encoded.layout, table, candidates)
        roots = np.tile(np.arange(len(ROOTS)), (len(mentions), 1))
        options = np.hstack([roots, np.where(candidates < 0, -1, candidates + len(ROOTS))])
        empty = torch.as_tensor(options < 0, device=parents.device)
        unused = [0 if label in self.config.strengths else IMPOSSIBLE for label in Strength]
        strengths = strengths + strengths.new_tensor(unused)
        return Attachments(options, parents.masked_fill(empty, IMPOSSIBLE), strengths)

    def each_encoder(self) -> list[Encoder]:
        return [module for module in self.encoders if isinstance(module, Encoder)]

    def trained_weights(self) -> dict[str, Tensor]:
        """What a model folder holds: everything but the frozen encoder."""
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}
