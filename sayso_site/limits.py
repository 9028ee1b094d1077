"""Refusing a request that is too large before any of it is read."""

import logging

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse

from sayso_site.security import Handler

TAKING_FILES = ("/projects/", "/api/projects/")


def refusal(request: HttpRequest, message: str, status: int, retry_after: int = 0) -> HttpResponse:
    """It takes no template and no database, so it is cheap and cannot fail."""
    headers = {"Retry-After": str(retry_after)} if retry_after else {}
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status, headers=headers)
    return HttpResponse(message, "text/plain; charset=utf-8", status, headers=headers)


def _problem(request: HttpRequest) -> tuple[str, int] | None:
    files = request.content_type == "multipart/form-data" and request.path.startswith(TAKING_FILES)
    limit = settings.SAYSO_MOST_UPLOAD_BYTES if files else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    length = str(request.META.get("CONTENT_LENGTH", ""))
    if length.isdecimal() and float(length) > limit:
        return f"This is larger than the limit of {limit // 2**20} MB. Send it in parts.", 413
    # PostgreSQL cannot even look for one.
    if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
        return "An address cannot hold a null character.", 400
    return None


def request_limits(get_response: Handler) -> Handler:
    def within_limits(request: HttpRequest) -> HttpResponse:
        problem = _problem(request)
        return refusal(request, *problem) if problem else get_response(request)

    return within_limits


class HideFloods(logging.Filter):
    """A line for each refused request would let a flood fill the disk."""

    def filter(self, record: logging.LogRecord) -> bool:
        return getattr(record, "status_code", None) != 429
