"""What all commands share: `--json`, progress on standard error, and errors without tracebacks."""

import json
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from sayso.errors import InputError

Result = dict[str, Any]


class SaysoCommand(BaseCommand):
    """A command does its work in `run`, and describes the result to people in `show`."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }
    refusals: tuple[type[Exception], ...] = (InputError, OSError)

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.add_argument("--json", action="store_true", help="print one JSON object")
        return parser

    def run(self, **options: Any) -> Result:
        raise NotImplementedError

    def show(self, result: Result, console: Console) -> None:
        for name, value in result.items():
            console.print(f"{name.replace('_', ' ')}: {value}")

    def progress(self) -> Progress:
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        return Progress(*columns, console=Console(stderr=True), redirect_stdout=False)

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            result = self.run(**options)
        except self.refusals as error:
            raise CommandError(error) from error
        if options["json"]:
            self.stdout.write(json.dumps(result))
        else:
            # Markup is off so that brackets in users' text stay text.
            console = Console(
                file=options.get("stdout"),
                markup=False,
                emoji=False,
                highlight=False,
                soft_wrap=True,
            )
            self.show(result, console)
