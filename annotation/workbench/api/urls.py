from importlib.util import find_spec

from django.urls import include, path

urlpatterns: list = []
if find_spec("annotation.research.api") and find_spec("annotation.research.api.urls"):
    urlpatterns.append(path("", include("annotation.research.api.urls")))
