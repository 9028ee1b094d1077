"""Whether the optional packages that the parser needs are installed."""

from importlib.util import find_spec

from sayso.errors import InputError

PACKAGES = ("torch", "transformers", "safetensors")


def is_available() -> bool:
    return all(find_spec(package) for package in PACKAGES)


def require() -> None:
    if not is_available():
        raise InputError(
            "the neural parser needs torch, transformers and safetensors; "
            "install Sayso with its `parser` extra: pip install '.[parser]'"
        )
