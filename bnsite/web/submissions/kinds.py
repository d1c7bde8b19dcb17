"""Tell who sent a request: a page's form, a page's script, or something else."""

from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

TOKEN_FIELD = "csrfmiddlewaretoken"
# In a held form, the page that it was first sent from.
SENT_FROM_FIELD = "sent_from"


def page_token(request: HttpRequest) -> str:
    """Return the CSRF token that a page posted with, or "" if no page posted this.

    Django masks the token anew for each page that it draws, so it also tells pages apart.
    """
    if request.method != "POST" or is_for_api(request):
        return ""
    return request.POST.get(TOKEN_FIELD) or request.headers.get("X-CSRFToken", "")


def is_for_api(request: HttpRequest) -> bool:
    return request.path.startswith(reverse("api"))


def is_from_script(request: HttpRequest) -> bool:
    return request.headers.get("Accept") == "application/json"


def referring_page(request: HttpRequest) -> str:
    page = request.POST.get(SENT_FROM_FIELD) or request.headers.get("Referer", "")
    return page if url_has_allowed_host_and_scheme(page, request.get_host()) else reverse("search")
