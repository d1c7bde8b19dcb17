from django.contrib import messages
from django.db.models import Count, Q, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from bnsite.accounts.roles import admin_only
from bnsite.archive.access import collection_for
from bnsite.archive.models import Collection
from bnsite.recognition.forms import NewCollectionPageForm, SettingsPageForm


@require_safe
def collections(request: HttpRequest) -> HttpResponse:
    return _collections_page(request, NewCollectionPageForm())


@admin_only
@require_POST
def add_collection(request: HttpRequest) -> HttpResponse:
    form = NewCollectionPageForm(request.POST)
    if not form.is_valid():
        return _collections_page(request, form)
    messages.success(request, _who_sees(form.save()))
    return redirect(form.instance)


@admin_only
def collection_settings(request: HttpRequest, pk: int) -> HttpResponse:
    collection = collection_for(request, pk)
    form = SettingsPageForm(request.POST or None, instance=collection)
    if form.is_valid():
        form.save()
        rescore = "Rescore applies a new quality, model or system to what is here."
        messages.success(request, f"Saved. {_who_sees(collection)} {rescore}")
        return redirect(collection)
    return render(request, "archive/settings.html", {"collection": collection, "form": form})


def _who_sees(collection: Collection) -> str:
    return f"Who sees it: {collection.get_audience_display().lower()}."


def _collections_page(request: HttpRequest, form: NewCollectionPageForm) -> HttpResponse:
    kept = Q(recordings__removed=None)
    listed = (
        Collection.objects.visible_to(request.user)
        .annotate(
            recording_count=Count("recordings", filter=kept),
            seconds=Sum("recordings__duration", filter=kept),
        )
        .order_by("name")
    )
    return render(request, "archive/collections.html", {"collections": listed, "form": form})
