from django.urls import path

from bnsite.search import views

urlpatterns = [
    path("", views.search_page, name="search"),
    path("results.csv", views.results_csv, name="results-csv"),
    path("trends/", views.trends, name="trends"),
    path("trends.csv", views.trends_csv, name="trends-csv"),
]
