from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from bnsite.accounts.roles import admin_only
from bnsite.demo.loading import is_on_offer, load_demo, remove_demo


@admin_only
@require_POST
@transaction.atomic
def load(request: HttpRequest) -> HttpResponse:
    return redirect(load_demo() if is_on_offer() else "collections")


@admin_only
def remove(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        context = {
            "thing": "the demo",
            "effect": "It is deleted, and is not offered again. This cannot be undone.",
            "back": reverse("collections"),
        }
        return render(request, "confirm_removal.html", context)
    remove_demo()
    messages.success(request, "The demo is removed for good.")
    return redirect("collections")
