"""Accuracy and CPU time of each aggregation method, beside crowd-kit's Dawid-Skene.

python benchmarks/aggregation.py VOTES.csv...

The files need a `truth` column. crowd-kit is no dependency: install it to run this.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
from crowdkit.aggregation import DawidSkene

from crowd.aggregation import METHODS, aggregate, verdict
from sayso.formats.votes import read_votes


def ours(rows: list, method: str) -> dict:
    return {item: verdict(shares).label for item, shares in aggregate(rows, method).items()}


def peer(frame: pd.DataFrame) -> dict:
    return DawidSkene().fit_predict(frame).to_dict()


def measure(run: Callable[[], dict], truth: dict, repeats: int = 5) -> tuple[float, float]:
    """Accuracy in percent, and the least CPU time in milliseconds."""
    times = []
    for _ in range(repeats):
        started = time.process_time()
        labels = run()
        times.append(time.process_time() - started)
    right = sum(labels[item] == label for item, label in truth.items())
    return 100 * right / len(truth), 1000 * min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    for path in parser.parse_args().files:
        votes = read_votes(path)
        frame = pd.DataFrame(votes.rows, columns=["task", "worker", "label"])
        accuracy, peer_time = measure(partial(peer, frame), votes.truth)
        print(f"{path.stem}: {len(votes.rows):,} votes")
        print(f"  {'crowd-kit':12} {accuracy:6.2f}% {peer_time:7.1f} ms")
        for method in METHODS:
            accuracy, spent = measure(partial(ours, votes.rows, method), votes.truth)
            print(f"  {method:12} {accuracy:6.2f}% {spent:7.1f} ms {peer_time / spent:6.1f}x")


if __name__ == "__main__":
    main()
