from django.urls import include, path

urlpatterns = [
    path("work/", include("crowd.pages.urls")),
    path("market/", include("crowd.marketplaces.urls")),
    path("api/", include("annotation.workbench.api.urls")),
    path("", include("annotation.research.urls")),
    path("", include("annotation.workbench.urls")),
]
