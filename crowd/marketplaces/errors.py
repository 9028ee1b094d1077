"""How a call to a marketplace can fail. What matters is whether it may have been carried out."""

from crowd.errors import Refusal


class MarketError(Refusal):
    pass


class Refused(MarketError):
    """It was not carried out, and trying again will not help until something changes."""

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


class Unavailable(MarketError):
    """It was not carried out: the call was throttled, or never got through."""


class OutcomeUnknown(MarketError):
    """It may have been carried out."""
