"""All settings, read from the environment. docs/operator.md lists the variables."""

import os
from pathlib import Path
from urllib.parse import urlsplit

import dj_database_url
import platformdirs

from sayso_site.home import secret_key

SAYSO_HOME = Path(os.environ.get("SAYSO_HOME") or platformdirs.user_data_dir("sayso")).absolute()
SAYSO_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
# Where people reach this site. Without it, the site is for this machine only.
SAYSO_URL = os.environ.get("SAYSO_URL", "").rstrip("/")

DEBUG = False
SECRET_KEY = os.environ.get("SAYSO_SECRET_KEY") or secret_key(SAYSO_HOME)
_HOST = urlsplit(SAYSO_URL).hostname
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *filter(None, [_HOST])]
CSRF_TRUSTED_ORIGINS = [SAYSO_URL] if SAYSO_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SAYSO_URL.startswith("https:")

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "crowd",
    "crowd.marketplaces",
    "annotation",
    "annotation.workbench",
    "annotation.research",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "sayso_site.security.content_security_policy",
    "sayso_site.limits.request_limits",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
ROOT_URLCONF = "sayso_site.urls"

SAYSO_MOST_UPLOAD_BYTES = 200 * 2**20
DATA_UPLOAD_MAX_MEMORY_SIZE = 2 * 2**20
DATA_UPLOAD_MAX_NUMBER_FILES = 200

LOGIN_URL = "/signin/"
CSRF_FAILURE_VIEW = "annotation.workbench.views.errors.stale_form"
_VALIDATORS = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{_VALIDATORS}.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": f"{_VALIDATORS}.CommonPasswordValidator"},
    {"NAME": f"{_VALIDATORS}.UserAttributeSimilarityValidator"},
]

SAYSO_PRIVATE_WEBHOOKS = os.environ.get("SAYSO_PRIVATE_WEBHOOKS") == "1"
# With no host, no email is sent.
EMAIL_HOST = os.environ.get("SAYSO_EMAIL_HOST", "")
EMAIL_PORT = int(os.environ.get("SAYSO_EMAIL_PORT") or 587)
EMAIL_HOST_USER = os.environ.get("SAYSO_EMAIL_USER", "")
EMAIL_HOST_PASSWORD = os.environ.get("SAYSO_EMAIL_PASSWORD", "")
EMAIL_USE_SSL = EMAIL_PORT == 465
EMAIL_USE_TLS = not EMAIL_USE_SSL and os.environ.get("SAYSO_EMAIL_TLS") != "0"
EMAIL_TIMEOUT = 5
DEFAULT_FROM_EMAIL = os.environ.get("SAYSO_EMAIL_FROM") or f"sayso@{_HOST or 'localhost'}"

SPECTACULAR_SETTINGS = {
    "TITLE": "Sayso",
    "DESCRIPTION": "Make a token on your account page. Money is in whole cents.",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "SCHEMA_PATH_PREFIX": r"/api(/projects/\{name\}(?=/.))?",
}
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["annotation.workbench.api.protocol.BearerToken"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["annotation.workbench.api.protocol.JsonParser"],
    "DEFAULT_PAGINATION_CLASS": "annotation.workbench.api.protocol.Paging",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "annotation.workbench.api.protocol.handle_error",
    "URL_FORMAT_OVERRIDE": None,
    # An error may quote its request, and half a surrogate pair has no UTF-8.
    "UNICODE_JSON": False,
}

_PACKAGE = Path(__file__).parent
TEMPLATES = [
    {
        # Jinja renders a page of twenty questions many times faster than Django's own engine.
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        # The wheel has the templates inside this package, and a checkout has them beside it.
        "DIRS": [_PACKAGE / "templates", _PACKAGE.parent / "templates"],
        "OPTIONS": {
            "environment": "sayso_site.jinja.environment",
            "context_processors": ["annotation.workbench.context.shell"],
        },
    },
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

if os.environ.get("DATABASE_URL"):
    DATABASES = {"default": dict(dj_database_url.config(conn_health_checks=True))}
else:
    DATABASES = {
        "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": SAYSO_HOME / "sayso.db"}
    }
DATABASES["default"]["CONN_MAX_AGE"] = 600
if DATABASES["default"]["ENGINE"] == "django.db.backends.sqlite3":
    DATABASES["default"]["OPTIONS"] = {
        # SQLite has no row locks, so a transaction takes the write lock as it begins.
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

TIME_ZONE = "UTC"
USE_I18N = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"no_secrets": {"()": "sayso_site.security.HideLinkTokens"}},
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {
        "stderr": {
            "class": "logging.StreamHandler",
            "formatter": "plain",
            "filters": ["no_secrets"],
        }
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
}
