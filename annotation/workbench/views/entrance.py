from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.workbench.access import Role, project_view
from annotation.workbench.accounts import use_link


def link(request: HttpRequest, secret: str) -> HttpResponse:
    if user := use_link(secret):
        login(request, user)
    return redirect("/")


@project_view(Role.VIEWER)
def jobs(request: HttpRequest, project: object) -> HttpResponse:
    return render(request, "workbench/jobs.html")
