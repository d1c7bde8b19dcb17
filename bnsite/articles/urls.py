from django.urls import path

from bnsite.articles import views

urlpatterns = [
    path("collections/<int:pk>/articles/", views.articles, name="articles"),
    path("articles/<int:pk>/", views.article, name="article"),
]
