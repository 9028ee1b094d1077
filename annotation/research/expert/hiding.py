"""While an expert labels an article blind, the crowd's work on it is hidden from them."""

from typing import Any

from annotation.research.models import BlindTree
from crowd.errors import Refusal


def hidden_from(reader: Any) -> list[int]:
    """Articles' ids. A command has no reader, and sees all."""
    unfinished = BlindTree.objects.filter(expert=reader, finished=False)
    return list(unfinished.values_list("article", flat=True))


def check_visible(article_id: int | None, reader: Any) -> None:
    if article_id in hidden_from(reader):
        raise Refusal("You are labelling this document blind. Hand in your tree to see it.")
