from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from bnsite.accounts.roles import admin_only
from bnsite.archive.access import binned_for, model_for
from bnsite.core.soft_deletion import KEPT_FOR
from bnsite.upkeep.wiping import unwiped
from bnsite.web.paging import steps_from
from bnsite.workflows import bin

PAGE = 50


@admin_only
@require_safe
def contents(request: HttpRequest) -> HttpResponse:
    number = request.GET.get("page")
    pages = {kind: Paginator(bin.binned(kind), PAGE).get_page(number) for kind in bin.KINDS}
    furthest = max(pages.values(), key=lambda page: (page.number, page.has_next()))
    context = {
        "rows": [
            (kind, thing, thing.removed + KEPT_FOR)
            for kind, page in pages.items()
            if page.number == furthest.number
            for thing in page
        ],
        "days": KEPT_FOR.days,
        "unwiped": unwiped(),
        **steps_from(furthest),
    }
    return render(request, "archive/bin.html", context)


@admin_only
def discard(request: HttpRequest, kind: str, pk: int) -> HttpResponse:
    thing = get_object_or_404(model_for(bin.KINDS, kind), pk=pk, removed=None)
    home = getattr(thing, "collection_id", None)
    back = reverse(
        "texts" if kind == "texts" else "collection" if home else "collections",
        args=[home] if home else [],
    )
    if request.method != "POST":
        along = "Its recordings, text and reports go with it. " if kind == "collections" else ""
        effect = (
            f"{along}It can be brought back from the bin for {KEPT_FOR.days} days, and is "
            f"then deleted."
        )
        return render(
            request, "confirm_removal.html", {"thing": thing, "effect": effect, "back": back}
        )
    bin.discard(thing)
    messages.success(request, f"{thing} is in the bin.")
    return redirect(back)


@admin_only
@require_POST
def restore(request: HttpRequest, kind: str, pk: int) -> HttpResponse:
    thing = binned_for(bin.KINDS, kind, pk)
    try:
        bin.restore(thing)
        messages.success(request, f"{thing} is back.")
    except bin.RestoreError as error:
        messages.error(request, str(error))
    return redirect("bin")


@admin_only
def purge(request: HttpRequest, kind: str, pk: int) -> HttpResponse:
    thing = binned_for(bin.KINDS, kind, pk)
    if request.method != "POST":
        return render(request, "archive/confirm_purge.html", {"thing": thing, "kind": kind})
    bin.purge([thing])
    messages.success(request, "It is deleted.")
    return redirect("bin")
