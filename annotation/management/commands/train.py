from dataclasses import asdict, fields
from typing import Any

from django.core.management.base import CommandParser

from annotation.management.base import Result, SaysoCommand
from parser import ModelConfig, TrainingOptions, TrainingProgress, train
from parser.config import ARCHITECTURES
from sayso.errors import InputError
from sayso.formats import read_corpus


class Command(SaysoCommand):
    help = "Train a parser. After a kill, the same command goes on from the last checkpoint."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("corpus", metavar="TRAIN", help="an annotated corpus")
        add("--dev", help="a corpus for early stopping and calibration (default: a tenth of TRAIN)")
        add("--out", required=True, metavar="DIR", help="the folder for the model")
        add("--from", dest="start", metavar="MODEL", help="go on from 'bundled' or a model folder")
        add("--overwrite", action="store_true", help="replace the model or unfinished run in DIR")
        add("--epochs", type=int, help=f"at most this many (default: {TrainingOptions.epochs})")
        add("--patience", type=int, help="stop after this many epochs without gain (default: 3)")
        add("--seed", type=int, help="the same seed gives the same model (default: 0)")
        add("--learning-rate", type=float, help="the encoder's (default: 5e-4; 2e-5 at rank 0)")
        add("--precision", choices=("auto", "fp32", "bf16"), help="(default: auto)")
        add("--encoder", help=f"a Hugging Face name or a folder (default: {ModelConfig.encoder})")
        add = parser.add_argument_group("a new model").add_argument
        add("--architecture", choices=ARCHITECTURES, help="joint and pipeline are the paper's")
        add("--layers", type=int, help="keep only this many of the encoder's layers")
        add("--frozen-layers", type=int, help="give no adapters to this many bottom layers")
        add("--rank", type=int, help="of the adapters (default: 32); 0 trains the whole encoder")
        add("--window", type=int, help="subwords that the encoder reads at once (default: 384)")

    def run(self, **options: Any) -> Result:
        shape = _given(ModelConfig, options)
        encoder = shape.pop("encoder", None)
        if options["start"] and shape:
            option = next(iter(shape)).replace("_", "-")
            raise InputError(f"--{option} describes a new model; leave out either it or --from")
        with self.progress() as bar:
            task = bar.add_task("Loading", total=None)

            def advance(state: TrainingProgress) -> None:
                best = f", best F1 {max(state.scores):.1f}" if state.scores else ""
                title = f"Epoch {state.epoch}{best}"
                bar.update(task, completed=state.step, total=state.steps, description=title)

            result = train(
                read_corpus(options["corpus"]),
                options["out"],
                dev=read_corpus(options["dev"]) if options["dev"] else None,
                start=options["start"] or ModelConfig(**shape),
                encoder=encoder,
                options=TrainingOptions(**_given(TrainingOptions, options)),
                progress=advance,
                overwrite=options["overwrite"],
            )
        return {"model": options["out"], **asdict(result), "labelled": max(result.scores)}


def _given(settings: type, options: dict[str, Any]) -> dict[str, Any]:
    names = (field.name for field in fields(settings))
    return {name: options[name] for name in names if options.get(name) is not None}
