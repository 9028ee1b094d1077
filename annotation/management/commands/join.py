"""`sayso join`: put the text back into a corpus that was published without it."""

from typing import Any

from django.core.management.base import CommandParser

from annotation.management.base import Result, SaysoCommand
from sayso.formats import read_corpus, write_corpus
from sayso.formats.articles import read_articles
from sayso.formats.output import protect_input
from sayso.standoff import join_text


class Command(SaysoCommand):
    help = "Join a corpus without text to your own copies of its articles, matched by checksum."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus", metavar="CORPUS", help="JSONL with the text left out")
        parser.add_argument("articles", metavar="ARTICLES", nargs="+", help="files or folders")
        parser.add_argument("--out", required=True, metavar="FILE", help="the corpus with its text")
        parser.add_argument(
            "--skip-missing", action="store_true", help="leave out documents whose text you lack"
        )

    def run(self, **options: Any) -> Result:
        for source in (options["corpus"], *options["articles"]):
            protect_input(source, options["out"])
        missing: list[str] = []
        documents = join_text(
            read_corpus(options["corpus"]),
            read_articles(options["articles"]),
            missing.append if options["skip_missing"] else None,
        )
        count = write_corpus(documents, options["out"])
        return {"documents": count, "missing": missing, "out": str(options["out"])}
