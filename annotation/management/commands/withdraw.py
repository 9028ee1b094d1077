from typing import Any

from django.core.management.base import CommandParser

from annotation.advancing import withdraw
from annotation.management.base import Result
from annotation.management.project_command import ProjectCommand
from crowd.errors import Refusal


class Command(ProjectCommand):
    help = "Stop asking about an article, and leave it out of exports."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("article", help="its id")

    def run(self, **options: Any) -> Result:
        article = self.project(options).articles.filter(name=options["article"]).first()
        if article is None:
            raise Refusal(f"The project has no article {options['article']!r}.")
        withdraw(article)
        return {"withdrawn": article.name}
