from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from bnsite.archive.access import collection_for
from bnsite.articles.links import articles_for, stories_about
from bnsite.web.paging import steps_from

PAGE = 50


@require_safe
def articles(request: HttpRequest, pk: int) -> HttpResponse:
    collection, typed = collection_for(request, pk), request.GET.get("find", "").replace("\0", "")
    own = articles_for(request.user).filter(source__collection=collection, title__icontains=typed)
    page = Paginator(own.only("title", "date"), PAGE).get_page(request.GET.get("page"))
    context = {"collection": collection, "page": page, **steps_from(page)}
    return render(request, "articles/articles.html", context)


@require_safe
def article(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(
        articles_for(request.user).select_related("source__collection"), pk=pk
    )
    context = {"article": found, "stories": stories_about(found, request.user)}
    return render(request, "articles/article.html", context)
