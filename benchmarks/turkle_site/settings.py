"""Turkle's own choice of middleware and backends, on SQLite."""

import secrets
from pathlib import Path

_KEY = Path("secret-key")
if not _KEY.exists():
    _KEY.write_text(secrets.token_hex())
SECRET_KEY = _KEY.read_text()
ALLOWED_HOSTS = ["127.0.0.1"]
ROOT_URLCONF = "turkle_site.urls"
STATIC_URL = "/static/"
USE_TZ = True
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
TURKLE_AUTO_ACCEPT_DEFAULT = True
# Like Sayso, it keeps its connections and writes ahead, which its own defaults do not.
DATABASES = {
    "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "turkle.db", "CONN_MAX_AGE": 600}
}
_CONTRIB = ("auth", "contenttypes", "sessions", "messages", "staticfiles", "admin")
INSTALLED_APPS = [
    "turkle",
    *(f"django.contrib.{name}" for name in _CONTRIB),
    *("rest_framework", "rest_framework.authtoken", "guardian", "djaa_list_filter2"),
]
AUTHENTICATION_BACKENDS = [
    "django.contrib.auth.backends.ModelBackend",
    "guardian.backends.ObjectPermissionBackend",
]
MIDDLEWARE = [
    "django.middleware.common.CommonMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
_PROCESSORS = [
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
    "django.template.context_processors.request",
    "turkle.utils.turkle_vars",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {"context_processors": _PROCESSORS},
    }
]
