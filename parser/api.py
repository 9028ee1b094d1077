"""The parser as its users see it. Torch is imported only when a model is loaded or trained."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from parser.beliefs import Beliefs
from parser.config import ModelConfig, TrainingOptions, TrainingProgress, TrainingResult
from parser.extra import require
from sayso.document import Document, Kind, Span

if TYPE_CHECKING:
    from parser.calibration import Calibration
    from parser.network import Network

Model = str | PathLike[str]


@dataclass
class Parser:
    network: "Network"
    calibration: "Calibration"
    precision: str

    @classmethod
    def load(
        cls,
        name_or_folder: Model | None = None,
        *,
        precision: str = "auto",
        encoder: str | None = None,
    ) -> "Parser":
        """The bundled model, or one that `train` wrote. `encoder` is a copy of its encoder."""
        require()
        from parser.precision import prepare_for_parsing
        from parser.storage import load_model

        network, calibration = load_model(name_or_folder, encoder)
        return cls(network, calibration, prepare_for_parsing(network, precision))

    def parse(self, text: str, id: str = "text") -> Document:
        return next(self.parse_many([Document(id, text)]))

    def parse_many(
        self, documents: Iterable[Document], keep_nodes: bool = False
    ) -> Iterator[Document]:
        """Copies with trees, lazily and in order. `keep_nodes` only attaches the given nodes."""
        from parser.inference import parse_documents

        return parse_documents(self.network, self.calibration, documents, keep_nodes)

    def beliefs(
        self, document: Document, events: Iterable[Span] = (), conceivers: Iterable[Span] = ()
    ) -> Beliefs:
        """The tree, and distributions for its nodes and the given spans, from one encoder pass."""
        from parser.inference import beliefs_about

        asked = {Kind.EVENT: list(events), Kind.CONCEIVER: list(conceivers)}
        return beliefs_about(self.network, self.calibration, document, asked)


def train(
    documents: Iterable[Document],
    out: Model,
    *,
    dev: Iterable[Document] | None = None,
    start: ModelConfig | Model | None = None,
    encoder: str | None = None,
    options: TrainingOptions | None = None,
    progress: Callable[[TrainingProgress], object] = lambda progress: None,
    overwrite: bool = False,
) -> TrainingResult:
    """Train a model into the folder `out`, or go on with a run that was stopped there.

    `start` describes a new model, or names one to go on from, such as "bundled". `encoder` takes
    the place of the one that it names. `dev` decides when to stop and calibrates; without it, every
    tenth document is held out for that.
    """
    require()
    from parser.training import Training

    start = ModelConfig() if start is None else start
    options = options or TrainingOptions()
    return Training(documents, dev, Path(out), start, encoder, options, overwrite).run(progress)
