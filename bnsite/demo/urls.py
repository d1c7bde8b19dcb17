from django.urls import path

from bnsite.demo import views

urlpatterns = [
    path("demo/load/", views.load, name="load-demo"),
    path("demo/remove/", views.remove, name="remove-demo"),
]
