from django.urls import path

from annotation.workbench.views import entrance

app_name = "workbench"
urlpatterns = [
    path("signin/<slug:secret>/", entrance.link, name="link"),
    path("projects/<slug:name>/jobs/live/", entrance.jobs, name="live_jobs"),
]
