"""Carry a new password or token across a redirect, so that a reload does not make another.

A message would not do: whichever page is fetched next takes it, even in another tab.
"""

from urllib.parse import parse_qsl, urlencode

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

COOKIE, SECONDS = "bnsite_shown_once", 60


def redirect_with_secret(request: HttpRequest, page: str, label: str, secret: str) -> HttpResponse:
    response = redirect(page)
    response.set_signed_cookie(
        COOKIE,
        urlencode({"label": label, "value": secret}),
        salt=str(request.user.pk),
        max_age=SECONDS,
        path=response.url,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Strict",
    )
    return response


def render_with_secret(
    request: HttpRequest, template: str, context: dict[str, object]
) -> HttpResponse:
    carried = request.get_signed_cookie(COOKIE, "", str(request.user.pk), SECONDS)
    response = render(request, template, context | {"secret": dict(parse_qsl(carried))})
    if carried:
        response.delete_cookie(COOKIE, request.path)
    return response
