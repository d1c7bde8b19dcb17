from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST, require_safe

from bnsite.accounts.roles import admin_only
from bnsite.archive.access import collection_for
from bnsite.archive.models import Recording
from bnsite.core.forms import cleaned
from bnsite.ingest.catalogue import settle_dates
from bnsite.ingest.forms import OrderForm
from bnsite.ingest.models import Upload
from bnsite.ingest.unfinished import discard_upload
from bnsite.jobs import queue
from bnsite.jobs.models import Job
from bnsite.web.paging import steps_from
from bnsite.workflows.attention import needing_attention, queue_outlook
from bnsite.workflows.jobs import ACTIONS, ActionForm

PAGE, MOST_LISTED, LATELY = 25, 20, 10


class IdsField(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[int]:
        return [forms.IntegerField(min_value=0, max_value=2**62).clean(one) for one in value or ()]


class DismissalForm(forms.Form):
    """It names the notices that were shown, so that none goes unseen."""

    upload = IdsField(required=False)
    recording = forms.IntegerField(required=False)
    discard = forms.IntegerField(required=False)


@admin_only
@require_safe
def dashboard(request: HttpRequest) -> HttpResponse:
    jobs = Job.objects.select_related("collection", "recording", "upload")
    page = Paginator(jobs.filter(state=Job.State.WAITING).order_by(*queue.ORDER), PAGE).get_page(
        request.GET.get("page")
    )
    # The jobs that follow each edit would crowd out the rest.
    ended = jobs.filter(Q(state=Job.State.DONE, not_before=None) | Q(state=Job.State.CANCELLED))
    lists = vars(needing_attention())
    context = {
        **{name: own[:MOST_LISTED] for name, own in lists.items()},
        "counts": {name: own.count() for name, own in lists.items()},
        "most_listed": MOST_LISTED,
        "outlook": queue_outlook(),
        "running": jobs.filter(state=Job.State.RUNNING).order_by("pk"),
        "waiting": page,
        **steps_from(page),
        "ended": ended.order_by("-changed")[:LATELY],
    }
    return render(request, "jobs/dashboard.html", context)


@admin_only
@require_POST
def steer(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    """Cancel, retry or reorder one job or, without one, every failure."""
    jobs = (
        Job.objects.filter(pk=get_object_or_404(Job, pk=pk).pk) if pk else queue.standing_failures()
    )
    ACTIONS[cleaned(ActionForm(request.POST))["action"]](jobs)
    return _back(request)


@admin_only
@require_POST
def dismiss(request: HttpRequest) -> HttpResponse:
    asked = cleaned(DismissalForm(request.POST))
    Recording.objects.filter(pk=asked["recording"]).update(flaw="", file_flaw="")
    Upload.objects.filter(pk__in=asked["upload"]).update(is_dismissed=True)
    if asked["discard"]:
        discard_upload(get_object_or_404(Upload, pk=asked["discard"]))
    return _back(request)


@admin_only
@require_POST
def date_order(request: HttpRequest, pk: int) -> HttpResponse:
    settle_dates(collection_for(request, pk), cleaned(OrderForm(request.POST))["dates"])
    return _back(request)


def _back(request: HttpRequest) -> HttpResponse:
    # After a form has asked first, the referring page is the question.
    page = request.POST.get("back") or request.headers.get("Referer", "")
    is_ours = url_has_allowed_host_and_scheme(page, request.get_host())
    return HttpResponseRedirect(page) if is_ours else redirect("jobs")
