from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import include, path

APPS = (
    "accounts",
    "archive",
    "search",
    "desk",
    "language_models",
    "evaluation",
    "articles",
    "topics",
    "pipeline",
    "demo",
    "upkeep",
    "api",
)

urlpatterns = [path("", include(f"bnsite.{app}.urls")) for app in APPS]


def handler400(request: HttpRequest, exception: Exception) -> HttpResponse:
    # Only our own refusals are written for users.
    cause = str(exception) if isinstance(exception, BadRequest) else ""
    return render(request, "400.html", {"cause": cause}, status=400)
