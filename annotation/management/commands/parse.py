import gc
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.management.base import Result, SaysoCommand
from parser import Parser
from parser.config import PRECISIONS
from preprocess.sources import read_sources
from sayso.errors import InputError
from sayso.formats import read_corpus, write_corpus


class Command(SaysoCommand):
    help = "Turn articles into modal dependency trees with the neural parser."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add(
            "files", nargs="+", type=Path, metavar="FILE", help="text, JSONL, CSV, CoNLL-U, folders"
        )
        add("--out", required=True, type=Path, help="the corpus to write")
        add("--model", help="a folder that `train` wrote (default: bundled)")
        add("--encoder", help="a folder with a copy of the model's encoder, for work offline")
        add("--keep-nodes", action="store_true", help="only attach the nodes that FILE has")
        add("--precision", choices=PRECISIONS, default="auto", help="(default: the quickest here)")

    def run(self, **options: Any) -> Result:
        out, files, keep_nodes = options["out"], options["files"], options["keep_nodes"]
        if out.resolve() in (file.resolve() for file in files):
            raise InputError("--out would overwrite the articles; name another file", out)
        skipped: list[Path] = []
        # Reading first finds a bad file before the model loads.
        if keep_nodes:
            documents = [document for file in files for document in read_corpus(file)]
            if not any(document.nodes for document in documents):
                raise InputError("there are no nodes to keep; leave out --keep-nodes to find them")
        else:
            documents = list(read_sources(files, skipped.append))
        model = _load(options["model"], precision=options["precision"], encoder=options["encoder"])
        with self.progress() as progress:
            parsed = model.parse_many(documents, keep_nodes)
            count = write_corpus(
                progress.track(parsed, len(documents), description="Articles"), out
            )
        result: Result = {"documents": count, "precision": model.precision}
        return result | ({"skipped_files": list(map(str, skipped))} if skipped else {})


def _load(name: str | None, **options: Any) -> Parser:
    """Torch's imports make many lasting objects, and collecting among them costs over a second."""
    gc.disable()
    try:
        return Parser.load(name, **options)
    finally:
        gc.freeze()
        gc.enable()
