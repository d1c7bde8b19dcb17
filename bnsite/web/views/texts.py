from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from bnsite.accounts.roles import admin_only
from bnsite.archive.models import Collection
from bnsite.language_models.forms import GlossaryForm, TextForm
from bnsite.language_models.models import Text, TrainedModel
from bnsite.workflows.texts import add_texts
from transcription.lm.articles import MOST_TRAINED


@admin_only
def texts(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    """Show and add to a collection's domain text or, without a collection, the generic text."""
    collection = None if pk is None else get_object_or_404(Collection, pk=pk)
    posted = (request.POST, request.FILES) if request.method == "POST" else ()
    form = TextForm(*posted, collection=collection)
    if form.is_valid():
        add_texts(form)
        return redirect(request.path)
    context = {
        "collection": collection,
        "form": form,
        "most_trained": MOST_TRAINED,
        "texts": Text.objects.filter(collection=collection),
        "models": TrainedModel.objects.filter(collection=collection).order_by("language"),
    }
    return render(request, "language_models/texts.html", context)


@admin_only
def glossary(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(Collection, pk=pk)
    form = GlossaryForm(request.POST or None, request.FILES or None, instance=collection)
    if form.is_valid():
        collection.save(update_fields=["glossary"])
        messages.success(request, "Saved. Rescore applies it to the recordings that are here.")
        return redirect(request.path)
    return render(
        request, "language_models/glossary.html", {"collection": collection, "form": form}
    )
