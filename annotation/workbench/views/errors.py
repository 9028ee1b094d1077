"""Pages for requests that fail. Under /api/ they are JSON."""

from django.http import HttpRequest, JsonResponse
from django.http.response import HttpResponseBase

from annotation.workbench.access import problem_page


def failure(request: HttpRequest, title: str, message: str, status: int) -> HttpResponseBase:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
    return problem_page(request, title, message, status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponseBase:
    causes = {
        "TooManyFilesSent": "It has too many files. Put them in one ZIP file.",
        "TooManyFieldsSent": "It has too many fields.",
        "RequestDataTooBig": "It is too large.",
        "DisallowedHost": "This site is not served under that name. Its operator sets SAYSO_URL.",
    }
    cause = causes.get(type(exception).__name__, "It is malformed.")
    return failure(request, "The request cannot be read", cause, 400)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponseBase:
    return failure(request, "That is not open to you", str(exception), 403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponseBase:
    message = "There is nothing at this address, or it is in a project that you are not in."
    return failure(request, "Not found", message, 404)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponseBase:
    message = "Go back, reload the page and try again. This site needs cookies."
    return failure(request, "The form has expired", message, 403)
