from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Prefetch, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from bnsite.accounts.roles import evaluator_only
from bnsite.archive.access import collection_for, recording_for
from bnsite.archive.models import Collection
from bnsite.core.soft_deletion import KEPT_FOR
from bnsite.evaluation.forms import UploadForm
from bnsite.evaluation.models import BoundaryList, Draft, Output, Reference, TurnList
from bnsite.web.paging import steps_from
from bnsite.workflows import references as workflow

PAGE = 50


@evaluator_only
def references(request: HttpRequest, pk: int) -> HttpResponse:
    collection = collection_for(request, pk)
    form = UploadForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.is_valid():
        return redirect("reference-draft", form.save(collection).pk)
    has_any = (
        Q(reference__isnull=False)
        | Q(pk__in=Output.objects.values("recording"))
        | Q(pk__in=BoundaryList.objects.values("recording"))
        | Q(pk__in=TurnList.objects.values("recording"))
    )
    true = {"recording": OuterRef("pk"), "system": ""}
    listed = (
        collection.recordings.filter(has_any)
        .annotate(has_true_boundaries=Exists(BoundaryList.objects.filter(**true)))
        .annotate(has_true_turns=Exists(TurnList.objects.filter(**true)))
        .select_related("reference")
        .defer("reference__stored")
        .prefetch_related(Prefetch("outputs", Output.objects.defer("stored")), "boundary_lists")
        .prefetch_related(Prefetch("turn_lists", TurnList.objects.defer("turns")))
        .order_by("title", "pk")
    )
    page = Paginator(listed, PAGE).get_page(request.GET.get("page"))
    context = {
        "collection": collection,
        "form": form,
        "recordings": page,
        **steps_from(page),
    }
    return render(request, "evaluation/references.html", context)


@evaluator_only
def draft(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(
        Draft, pk=pk, collection__in=Collection.objects.visible_to(request.user)
    )
    if request.method == "POST":
        count = workflow.accept(found)
        messages.success(request, f"Saved for {count} recording{pluralize(count)}.")
        return redirect("references", found.collection_id)
    usable = sum(not item["fault"] for item in found.items)
    items = sorted(found.items, key=lambda item: not item["fault"])
    context = {"collection": found.collection, "draft": found, "items": items, "usable": usable}
    return render(request, "evaluation/draft.html", context)


@evaluator_only
@require_POST
def check(request: HttpRequest, pk: int) -> HttpResponse:
    recording = recording_for(request, pk)
    if not recording.transcript or recording.is_text:
        raise Http404
    workflow.mark_as_checked(recording, "stories" in request.POST)
    messages.success(request, f"The words as they now stand are the reference for {recording}.")
    return redirect("references", recording.collection_id)


@evaluator_only
@require_POST
def change_purpose(request: HttpRequest, pk: int) -> HttpResponse:
    reference = get_object_or_404(Reference, recording=recording_for(request, pk))
    # The button names the purpose, so a page that is out of date cannot turn it back.
    other = next(one for one in Reference.Purpose if one != reference.purpose)
    is_done = request.POST.get("purpose") == reference.purpose
    workflow.set_purpose(reference, reference.purpose if is_done else other)
    return redirect("references", reference.recording.collection_id)


@evaluator_only
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    """Put in the bin a recording's reference or, given a `system`, that system's output."""
    recording, system = recording_for(request, pk), request.GET.get("system", "").replace("\0", "")
    back = redirect("references", recording.collection_id)
    if request.method != "POST":
        thing = f"{f'the output of {system}' if system else 'the reference'} for {recording}"
        context = {
            "thing": thing,
            "effect": f"Its words, boundaries and speakers go to the bin, and an admin can bring "
            f"them back for {KEPT_FOR.days} days. Finished reports stay as they are.",
            "back": back.url,
        }
        return render(request, "confirm_removal.html", context)
    workflow.remove(recording, system)
    return back
