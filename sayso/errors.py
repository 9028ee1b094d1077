"""The error that every reader raises for input it cannot use."""

from os import PathLike


class InputError(ValueError):
    """Bad input, described for the person who has to mend it."""

    def __init__(
        self, cause: str, path: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        self.cause, self.path, self.line = cause, path, line
        place = ", ".join(str(part) for part in (path, line and f"line {line}") if part)
        super().__init__(f"{place}: {cause}" if place else cause)
