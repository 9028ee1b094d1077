"""A CSV of votes: `item`, `worker`, `label`, and perhaps `truth`."""

from dataclasses import dataclass

from sayso.errors import InputError
from sayso.formats.tables import read_table
from sayso.formats.text import FilePath

COLUMNS = ("item", "worker", "label")
MAX_LABELS = 100
"""Different labels among one item's votes. Dawid-Skene weighs each vote against each of them."""


@dataclass
class Votes:
    rows: list[tuple[str, str, str]]
    """Item, worker and label, in the order of the file. A repeated row is here once."""
    truth: dict[str, str]
    """The true label of each item for which some row gives one."""


def read_votes(path: FilePath) -> Votes:
    votes = Votes([], {})
    cast: dict[tuple[str, str], str] = {}
    labels: dict[str, set[str]] = {}
    for line, row in read_table(path, COLUMNS):
        item, worker, label = vote = row["item"], row["worker"], row["label"]
        if not all(vote):
            cause = f"the `{COLUMNS[vote.index('')]}` cell is empty; fill it or remove the row"
            raise InputError(cause, path, line)
        if (item, worker) not in cast:
            votes.rows.append(vote)
        if (earlier := cast.setdefault((item, worker), label)) != label:
            cause = f"worker {worker!r} gave item {item!r} both {earlier!r} and {label!r}; keep one"
            raise InputError(cause, path, line)
        if (truth := row.get("truth")) and votes.truth.setdefault(item, truth) != truth:
            cause = f"item {item!r} has the truths {votes.truth[item]!r} and {truth!r}; keep one"
            raise InputError(cause, path, line)
        labels.setdefault(item, set()).add(label)
        if len(labels[item]) > MAX_LABELS:
            cause = f"item {item!r} has over {MAX_LABELS} different labels; check the columns"
            raise InputError(cause, path, line)
    if not votes.rows:
        raise InputError("there are no votes below the header; add some", path)
    return votes
