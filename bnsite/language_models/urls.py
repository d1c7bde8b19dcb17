from django.urls import path

from bnsite.language_models import views

urlpatterns = [
    path("texts/", views.texts, name="texts"),
    path("collections/<int:pk>/texts/", views.texts, name="texts"),
    path("collections/<int:pk>/glossary/", views.glossary, name="glossary"),
]
