from django.urls import include, path

APPS = ("accounts", "archive", "search", "language_models", "evaluation", "pipeline", "demo")

urlpatterns = [path("", include(f"bnsite.{app}.urls")) for app in APPS]
