from typing import Any

from django.core.management.base import CommandParser
from rich.console import Console

from annotation.advancing import follow_answers
from annotation.exporting import article_counts, finished_documents
from annotation.management.base import Result
from annotation.management.project_command import ProjectCommand
from sayso.formats import WRITABLE, write_corpus


class Command(ProjectCommand):
    help = "Write the finished documents as a corpus."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("out", metavar="FILE")
        parser.add_argument("--to", choices=WRITABLE, help="the format, if the name does not tell")

    def run(self, **options: Any) -> Result:
        project = self.project(options)
        while follow_answers(project):
            pass
        written = write_corpus(finished_documents(project), options["out"], options["to"])
        return {"out": options["out"], "written": written, **article_counts(project)}

    def show(self, result: Result, console: Console) -> None:
        console.print(
            f"Wrote {result['written']} documents to {result['out']}. "
            f"{result['not_finished']} are not finished."
        )
        if result["provisional_nodes"]:
            console.print(
                f"{result['provisional_nodes']} nodes are provisional, and need an expert."
            )
