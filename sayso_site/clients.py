"""Who is asking, when a proxy stands between, and whether they ask too often."""

import logging
import math
import mmap
import time
from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from sayso_site.limits import refusal
from sayso_site.security import Handler

logger = logging.getLogger(__name__)

BURST_SECONDS = 5
SLOTS = 2**17
TOO_MANY = "Too many requests have come from your address. Wait a moment, then reload this page."


@lru_cache(maxsize=4096)
def _address(text: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        address = ip_address(text.strip())
        return getattr(address, "ipv4_mapped", None) or address
    return None


def behind_proxy(get_response: Handler) -> Handler:
    """Believe what a proxy of ours says of the client's address and scheme, and nobody else."""
    proxies = [ip_network(network) for network in settings.SAYSO_PROXIES]

    def from_client(request: HttpRequest) -> HttpResponse:
        meta = request.META
        peer = _address(meta.get("REMOTE_ADDR", ""))
        if not (peer and any(peer in network for network in proxies)):
            meta.pop("HTTP_X_FORWARDED_PROTO", None)
        # The proxy adds its own client last. Whatever comes before is that client's word.
        elif client := _address(meta.get("HTTP_X_FORWARDED_FOR", "").rpartition(",")[2]):
            meta["REMOTE_ADDR"] = str(client)
        return get_response(request)

    return from_client


class Rates:
    """For each client, when its requests so far will have been worked off at the allowed rate.

    The table has a fixed size and is shared with forked processes. Two of them that write at
    once let one request too many through, which is not worth a lock.
    """

    def __init__(self, per_second: int) -> None:
        self.step = 1 / per_second
        self.clear_at = memoryview(mmap.mmap(-1, 8 * SLOTS)).cast("d")

    def wait(self, client: bytes, now: float) -> float:
        """Seconds until this client may ask again. At 0 the request is counted."""
        slot = hash(client) % SLOTS
        clear_at = max(self.clear_at[slot], now) + self.step
        if clear_at - now > BURST_SECONDS:
            return clear_at - now - BURST_SECONDS
        self.clear_at[slot] = clear_at
        return 0


def rate_limit(get_response: Handler) -> Handler:
    if not settings.SAYSO_RATE_LIMIT:
        return get_response
    rates, warned_at = Rates(settings.SAYSO_RATE_LIMIT), -math.inf

    def within_rate(request: HttpRequest) -> HttpResponse:
        nonlocal warned_at
        client, now = _address(request.META.get("REMOTE_ADDR", "")), time.monotonic()
        # One IPv6 client has a whole /64 to choose from.
        if not client or client.is_loopback or not (wait := rates.wait(client.packed[:8], now)):
            return get_response(request)
        if now - warned_at > 60:
            warned_at = now
            logger.warning("%s is over the limit of SAYSO_RATE_LIMIT requests a second", client)
        return refusal(request, TOO_MANY, 429, retry_after=math.ceil(wait))

    return within_rate
