from django.urls import include, path

from sayso_site import health

urlpatterns = [
    path("work/", include("crowd.pages.urls")),
    path("market/", include("crowd.marketplaces.urls")),
    path("health/", health.web),
    path("health/background/", health.background),
    path("api/", include("annotation.workbench.api.urls")),
    path("", include("annotation.research.urls")),
    path("", include("annotation.workbench.urls")),
]

handler400 = "annotation.workbench.views.errors.bad_request"
handler403 = "annotation.workbench.views.errors.forbidden"
handler404 = "annotation.workbench.views.errors.not_found"
