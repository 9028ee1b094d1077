from typing import Any

from django.templatetags.static import static
from django.urls import reverse
from jinja2 import Environment


def url(name: str, *arguments: object) -> str:
    return reverse(name, args=arguments)


def environment(**options: Any) -> Environment:
    jinja = Environment(trim_blocks=True, lstrip_blocks=True, **options)
    jinja.globals.update(static=static, url=url)
    return jinja
