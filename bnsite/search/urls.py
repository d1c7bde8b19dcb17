from django.urls import path

from bnsite.search import views

urlpatterns = [path("", views.search_page, name="search")]
