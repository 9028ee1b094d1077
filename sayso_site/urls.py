from django.urls import include, path

urlpatterns = [
    path("work/", include("crowd.pages.urls")),
]
