"""Background work as small steps, so that one failed call holds up no other."""

from collections.abc import Callable, Iterable
from datetime import timedelta

from django.utils import timezone

from crowd.marketplaces.errors import MarketError, Refused, Unavailable

Step = Callable[[], object]

# After this many throttled steps in a row, the marketplace is left alone until the next round.
MOST_UNAVAILABLE = 3


class Round:
    def __init__(self, allowance: timedelta) -> None:
        self.allowance = allowance
        self.errors: list[MarketError] = []

    def run(self, steps: Iterable[Step]) -> list[MarketError]:
        errors: list[MarketError] = []
        unavailable, deadline = 0, timezone.now() + self.allowance
        for step in steps:
            if unavailable == MOST_UNAVAILABLE or timezone.now() > deadline:
                break
            try:
                step()
                unavailable = 0
            except MarketError as error:
                errors.append(error)
                unavailable += isinstance(error, Unavailable)
        self.errors += errors
        return errors

    @property
    def trouble(self) -> str:
        """A refusal matters more than a failure that will pass."""
        worst = max(self.errors, key=lambda error: isinstance(error, Refused), default="")
        return str(worst)
