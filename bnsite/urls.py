from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import include, path

urlpatterns = [path("", include("bnsite.web.urls")), path("", include("bnsite.api.urls"))]


def handler400(request: HttpRequest, exception: Exception) -> HttpResponse:
    # Only our own refusals are written for users.
    cause = str(exception) if isinstance(exception, BadRequest) else ""
    return render(request, "400.html", {"cause": cause}, status=400)
