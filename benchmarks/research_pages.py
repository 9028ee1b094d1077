"""The researcher's pages and exports on a large project.

python -m benchmarks.research_pages TRUTH --home DIR [--documents 5000]

A simulated crowd labels a few of TRUTH's articles, and those are copied with their questions and
answers. DIR keeps the project for the next run. Times are CPU times.
"""

import argparse
import os
import resource
import time
import tracemalloc
from itertools import islice
from pathlib import Path
from statistics import median

import django

SEEDS = 20


def copy_rows(model, where, **changed):
    """INSERT ... SELECT, with SQL for the columns that change."""
    from django.db import connection

    columns = [field.column for field in model._meta.concrete_fields]
    columns = [name for name in columns if name != "id" or "id" in changed]
    names = ", ".join(f'"{name}"' for name in columns)
    values = ", ".join(changed.get(name, f'"{name}"') for name in columns)
    table = model._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {table} ({names}) SELECT {values} FROM {table} WHERE {where}")


def build(truth_file, documents):
    from django.db import transaction
    from django.db.models import Max
    from rich.progress import Progress

    from annotation.models import Article
    from annotation.simulation.crowd import CrowdSpec
    from annotation.simulation.runs import simulate, simulated_project
    from annotation.splits import resplit
    from crowd.models import Answer, Hit, Question
    from sayso.formats import read_corpus

    truth, quiet = list(islice(read_corpus(truth_file), SEEDS)), Progress(disable=True)
    project = simulated_project("large", truth, 0, quiet)
    simulate(project, truth, CrowdSpec(), quiet)
    a, q, h = (model.objects.aggregate(n=Max("pk"))["n"] for model in (Article, Question, Hit))
    with transaction.atomic():
        for n in range(1, documents // SEEDS):
            renamed = {"name": f"name || '-{n}'", "digest": f"substr(digest, 9) || '{n}'"}
            copy_rows(Article, f"id <= {a}", id=f"id + {n * a}", **renamed)
            real = f"id <= {q} AND subject IS NOT NULL"
            copy_rows(Question, real, id=f"id + {n * q}", subject=f"subject + {n * a}")
            copy_rows(Hit, f"id <= {h} AND state = 'submitted'", id=f"id + {n * h}")
            moved = {"question_id": f"question_id + {n * q}", "hit_id": f"hit_id + {n * h}"}
            copy_rows(Answer, f"question_id <= {q} AND NOT as_gold", **moved)
    resplit(project, dev_percent=10, test_percent=10)
    return project


def cpu(work):
    began = time.process_time()
    work()
    return time.process_time() - began


def time_pages(project):
    from django.test import Client

    from annotation.research.finding import doubtful_nodes
    from annotation.workbench.accounts import find_user, new_user

    client = Client(headers={"Host": "localhost"})
    client.force_login(find_user("bench") or new_user("bench", administrator=True))
    largest = project.articles.order_by("-index__events").values_list("pk", flat=True)[0]
    node = doubtful_nodes(project, None)[0]
    pages = """documents/ documents/?name=zzz documents/?split=dev&page=9 documents/statistics/
        search/?word=said search/?word=zzz search/?strength=pos search/?source=author&page=3000
        adjudication/ adjudication/?page=500 adjudication/?view=questions adjudication/?view=log
        adjudication/next/?after=67-2500-0 parsers/ releases/"""
    views = [f"documents/{largest}/{view}" for view in ("", "?view=grid", "tree.svg")]
    for page in [*pages.split(), *views]:

        def get(page=page):
            assert client.get(f"/projects/{project.name}/{page}").status_code < 400

        print(f"{1000 * median(cpu(get) for _ in range(3)):6.0f} ms  {page}")
    path = f"/projects/{project.name}/documents/{node.article_id}/edit/"
    for move in ({"action": "confirm", "node": node.node}, {"action": "undo"}):
        seconds = cpu(lambda move=move: client.post(path, move, follow=True))
        print(f"{1000 * seconds:6.0f} ms  {move['action']}, and the page again")


def peak(work):
    tracemalloc.start()
    work()
    size = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return size / 1e6


def time_exports(project, home):
    from annotation.exporting import export
    from annotation.research.release.making import make_release

    out = home / "export.jsonl"
    for split in ("dev", None):
        size = peak(lambda split=split: export(project, out, split=split))
        print(f"export of {split or 'all'}: {out.stat().st_size / 1e6:.0f} MB, peak {size:.1f} MB")
    print(f"export of all: {cpu(lambda: export(project, out)):.1f} s")
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    name = f"v{project.releases.count()}"
    seconds = cpu(lambda: make_release(project, lambda done, total: None, name))
    grown = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1000
    print(f"release: {seconds:.1f} s, and the process grew by {grown:.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("truth", type=Path)
    parser.add_argument("--home", type=Path, required=True)
    parser.add_argument("--documents", type=int, default=5000)
    parser.add_argument("--exports", action="store_true", help="measure an export and a release")
    arguments = parser.parse_args()
    os.environ.update(SAYSO_HOME=str(arguments.home), DJANGO_SETTINGS_MODULE="sayso_site.settings")
    django.setup()

    from annotation.management.project_command import ensure_database
    from annotation.models import Project
    from annotation.research.index import index_some
    from annotation.research.models import IndexedNode
    from annotation.research.statistics import keep_fresh, latest
    from crowd.models import Answer

    ensure_database()
    project = Project.objects.filter(name="large").first()
    project = project or build(arguments.truth, arguments.documents)
    print(f"indexing what was due: {cpu(lambda: index_some(project, most=None)):.1f} s")
    print(f"an idle round of indexing: {1000 * cpu(lambda: index_some(project)):.0f} ms")
    if latest(project) is None:
        print(f"statistics: {cpu(lambda: keep_fresh(project)):.1f} s")
    counts = project.articles.count(), IndexedNode.objects.count(), Answer.objects.count()
    print("{:,} documents, {:,} nodes, {:,} simulated answers".format(*counts))
    time_pages(project)
    if arguments.exports:
        time_exports(project, arguments.home)


if __name__ == "__main__":
    main()
