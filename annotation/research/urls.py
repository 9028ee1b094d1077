from django.http import HttpResponse
from django.urls import path

app_name = "research"
urlpatterns = [
    path(f"projects/<slug:name>/{page}/", lambda request, name: HttpResponse(status=404), name=page)
    for page in ("documents", "adjudication", "search", "parsers", "releases")
]
