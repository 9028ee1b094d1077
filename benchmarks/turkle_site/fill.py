"""Make one batch in Turkle's environment, and print a session key for each worker."""

import json
import sys
from pathlib import Path

import django

django.setup()

from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection
from django.test import Client
from turkle.models import Batch, Project, Task

pages, votes, workers = map(int, sys.argv[1:4])
passages = json.loads(Path("passages.json").read_text())
call_command("migrate", verbosity=0)
connection.cursor().execute("PRAGMA journal_mode=WAL")


def question(n: int) -> str:
    options = (f'<label><input type="radio" name="q{n}" value="{v}">{v}</label>' for v in range(3))
    return f"<p>${{passage{n}}}</p>{''.join(options)}"


project = Project.objects.create(name="news", html_template="".join(map(question, range(10))))
batch = Batch.objects.create(name="news", project=project, assignments_per_task=votes)
rows = (
    {f"passage{n}": passages[(10 * page + n) % len(passages)] for n in range(10)}
    for page in range(pages)
)
Task.objects.bulk_create((Task(batch=batch, input_csv_fields=row) for row in rows), 500)
for number in range(workers):
    client = Client()
    client.force_login(User.objects.create(username=f"worker{number}"))
    print(client.session.session_key)
