from contextlib import suppress

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from bnsite.archive.access import recording_for
from bnsite.core.forms import cleaned
from bnsite.desk import bookmarks, searches
from bnsite.desk.forms import BookmarkForm, SavingForm
from bnsite.desk.models import BookmarkList, SavedSearch, new_secret
from bnsite.search.scope import Scope
from bnsite.web.paging import steps_from

PAGE = 50


@require_safe
def desk(request: HttpRequest) -> HttpResponse:
    scope = Scope(request.user)
    counts = dict(
        bookmarks.bookmarks_of(request.user).order_by().values_list("list").annotate(Count("pk"))
    )
    context = {
        "searches": [
            (saved, searches.filters_of(saved, scope), searches.count_new(saved, scope))
            for saved in SavedSearch.objects.filter(owner=request.user.pk)
        ],
        "lists": [
            (own, counts.get(own.pk, 0))
            for own in BookmarkList.objects.filter(owner=request.user.pk)
        ],
    }
    return render(request, "desk/desk.html", context)


@require_safe
def bookmark_list(request: HttpRequest, pk: int) -> HttpResponse:
    own = get_object_or_404(BookmarkList, pk=pk, owner=request.user.pk)
    marks = (
        bookmarks.bookmarks_of(request.user)
        .filter(list=own)
        .select_related("recording__collection")
    )
    page = Paginator(marks, PAGE).get_page(request.GET.get("page"))
    context = {
        "list": own,
        "bookmarks": page,
        **steps_from(page),
    }
    return render(request, "desk/list.html", context)


@require_POST
def add_bookmark(request: HttpRequest) -> HttpResponse:
    asked = cleaned(BookmarkForm(request.POST))
    recording = recording_for(request, asked["recording"])
    mark = bookmarks.add_bookmark(
        request.user, recording, asked["time"], asked["list"], asked["whole_story"]
    )
    return JsonResponse({"list": mark.list.name}, status=201)


@require_POST
def remove_bookmark(request: HttpRequest, pk: int) -> HttpResponse:
    mark = get_object_or_404(bookmarks.bookmarks_of(request.user), pk=pk)
    mark.delete()
    return redirect(mark.list)


def remove_list(request: HttpRequest, pk: int) -> HttpResponse:
    own = get_object_or_404(BookmarkList, pk=pk, owner=request.user.pk)
    if request.method != "POST":
        context = {
            "thing": own,
            "effect": "Its bookmarks go with it. This cannot be undone.",
            "back": own.get_absolute_url(),
        }
        return render(request, "confirm_removal.html", context)
    own.delete()
    return redirect("desk")


@require_POST
def save_search(request: HttpRequest) -> HttpResponse:
    saved = searches.save_search(request.user, **cleaned(SavingForm(request.POST)))
    messages.success(request, f"“{saved}” is saved. New matches will be counted here.")
    return redirect("desk")


@require_POST
def open_search(request: HttpRequest, pk: int) -> HttpResponse:
    saved = _own_search(request, pk)
    address = f"/?{saved.parameters}&saved={saved.pk}&seen={saved.seen}"
    # If it cannot be answered, its page says why.
    with suppress(BadRequest):
        searches.mark_seen(saved, Scope(request.user))
    return redirect(address)


@require_POST
def renew_feed(request: HttpRequest, pk: int) -> HttpResponse:
    SavedSearch.objects.filter(pk=_own_search(request, pk).pk).update(secret=new_secret())
    messages.success(request, "The feed has a new address, and the old one no longer works.")
    return redirect("desk")


@require_POST
def remove_search(request: HttpRequest, pk: int) -> HttpResponse:
    _own_search(request, pk).delete()
    return redirect("desk")


def _own_search(request: HttpRequest, pk: int) -> SavedSearch:
    return get_object_or_404(SavedSearch, pk=pk, owner=request.user.pk)
