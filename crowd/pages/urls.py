from django.urls import path

from crowd.pages import views

app_name = "work"
urlpatterns = [
    path("<slug:token>/", views.home, name="home"),
    path("<slug:token>/<int:hit_id>/", views.page, name="page"),
    path("<slug:token>/<int:hit_id>/draft/", views.draft, name="draft"),
]
