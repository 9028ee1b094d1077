"""The time of every command, page and API call, on a small project and on a large one.

    python -m benchmarks.interfaces [TRUTH.jsonl] [--articles 20 5000]

It prints a Markdown table for each interface, slowest first, and fails if anything was not timed.
The projects are on SQLite, in a temporary folder. The larger takes 5 GB.
"""

import argparse
from pathlib import Path

from benchmarks.interfaces import commands
from benchmarks.sites import in_new_process, scratch, set_up_django
from tests.production.stack import SAMPLES, Site


def prepare(site: Site, truth: Path, articles: int) -> dict[str, str]:
    set_up_django(site)
    from benchmarks.interfaces.project import build
    from crowd.models import Answer

    project = build(truth, articles)
    workers = project.campaign.workers
    counts = project.articles.count(), workers.count(), Answer.objects.count()
    print("{:,} articles, {:,} workers, {:,} simulated answers".format(*counts), flush=True)
    return {"article": project.articles.first().name, "worker": workers.first().name}


def visit(site: Site) -> dict[str, dict[str, float]]:
    set_up_django(site)
    from annotation.models import Project
    from benchmarks.interfaces.web import time_web

    return time_web(Project.objects.get(), site.folder / "few.jsonl")


def measure(truth: Path, articles: int) -> dict[str, dict[str, tuple[float, ...]]]:
    with scratch() as site:
        names = in_new_process(prepare, site, truth, articles)
        commands.write_inputs(site.folder, truth, articles)
        ran = commands.time_commands(site, commands.COMMANDS)
        web = in_new_process(visit, site)
        ran |= commands.time_commands(site, commands.CHANGES, **names)
        ran |= commands.time_the_rest(site)
    assert not (missed := commands.not_timed([*ran])), f"not timed: {missed}"
    return {"command": ran} | {
        interface: {step: (1000 * seconds,) for step, seconds in steps.items()}
        for interface, steps in web.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("truth", nargs="?", type=Path, default=SAMPLES)
    parser.add_argument("--articles", type=int, nargs="+", default=[20, 5000])
    options = parser.parse_args()
    runs = [measure(options.truth.absolute(), articles) for articles in options.articles]
    for interface, last in runs[-1].items():
        unit = "s" if interface == "command" else "ms"
        heads = [interface, *(f"{size:,} articles, {unit}" for size in options.articles)]
        heads += [f"{size:,}, MB" for size in options.articles if interface == "command"]
        print(f"\n| {' | '.join(heads)} |\n{'|---' * len(heads)}|")
        for step in sorted(last, key=last.get, reverse=True):
            first, *memory = zip(*(run[interface][step] for run in runs), strict=True)
            cells = [f"{x:,.{int(unit == 's')}f}" for x in first]
            cells += [f"{x:,.0f}" for column in memory for x in column]
            print(f"| `{step}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
