from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from bnsite.accounts.roles import admin_only
from bnsite.archive.models import Collection
from bnsite.evaluation.forms import ReferencesForm
from bnsite.evaluation.models import Reference


@admin_only
def references(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(Collection, pk=pk)
    posted = (request.POST, request.FILES) if request.method == "POST" else ()
    form = ReferencesForm(*posted, collection=collection)
    if form.is_valid():
        form.save()
        return redirect(request.path)
    listed = Reference.objects.filter(recording__collection=collection).select_related("recording")
    context = {"collection": collection, "form": form, "references": listed.defer("text")}
    return render(request, "evaluation/references.html", context)


@admin_only
@require_POST
def remove_reference(request: HttpRequest, pk: int) -> HttpResponse:
    reference = get_object_or_404(Reference, pk=pk)
    reference.delete()
    return redirect("references", reference.recording.collection_id)
