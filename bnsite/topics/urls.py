from django.urls import path

from bnsite.topics import views

urlpatterns = [path("collections/<int:pk>/topics/", views.topics, name="topics")]
