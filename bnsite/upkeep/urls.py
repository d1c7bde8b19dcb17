from django.urls import path

from bnsite.upkeep import views

urlpatterns = [
    path("health/", views.health, name="health"),
    path("health", views.health, name="health"),
]
