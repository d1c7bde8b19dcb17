from django.urls import path

from bnsite.evaluation import views

urlpatterns = [
    path("collections/<int:pk>/references/", views.references, name="references"),
    path("references/<int:pk>/remove/", views.remove_reference, name="remove-reference"),
]
