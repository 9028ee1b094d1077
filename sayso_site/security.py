"""The content security policy, and keeping credentials out of the logs."""

import logging
import re
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

POLICY = (
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)

Handler = Callable[[HttpRequest], HttpResponse]


def content_security_policy(get_response: Handler) -> Handler:
    def with_policy(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", POLICY)
        return response

    return with_policy


class HideLinkTokens(logging.Filter):
    """A worker's or a manager's link is their credential, and Django logs the paths that fail."""

    def filter(self, record: logging.LogRecord) -> bool:
        record.msg = re.sub(r"/[\w:-]{30,}(?=/)", "/…", record.getMessage())
        record.args = ()
        return True
