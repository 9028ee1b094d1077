"""Refusing a request that is too large before any of it is read."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse

from sayso_site.security import Handler

TAKING_FILES = ("/projects/", "/api/projects/")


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
        if not (problem := _problem(request)):
            return get_response(request)
        message, status = problem
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": message}, status=status)
        return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")

    return within_limits
