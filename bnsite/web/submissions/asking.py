"""What cannot be undone asks first. A form does so by sending its question as `ask_first`."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from bnsite.web.submissions.held import HeldForm
from bnsite.web.submissions.kinds import page_token

FIELD = "ask_first"


class AskFirstMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        if not page_token(request) or FIELD not in request.POST:
            return None
        # The last mark, since the name of a thing may have one too.
        question, _, effect = request.POST[FIELD].rpartition("?")
        context = {"question": question, "effect": effect, "held": HeldForm.of(request, FIELD)}
        return render(request, "submissions/ask_first.html", context)
