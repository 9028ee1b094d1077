import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sayso_site.settings")
application = get_wsgi_application()
# Views load before the web processes fork, and not during each one's first request.
get_resolver().resolve("/health/")
# A full collection would walk all that is loaded so far, and stop every thread meanwhile.
gc.freeze()
