from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from bnsite.accounts.roles import admin_only
from bnsite.archive.access import collection_for
from bnsite.topics.forms import TopicsForm


@admin_only
def topics(request: HttpRequest, pk: int) -> HttpResponse:
    collection = collection_for(request, pk)
    if "remove" in request.POST:
        collection.topics.filter(language=request.POST["remove"].replace("\0", "")).delete()
        return redirect(request.path)
    posted = (request.POST, request.FILES) if request.method == "POST" else ()
    form = TopicsForm(*posted)
    form.initial["language"] = collection.language or "en"
    if form.is_valid():
        form.save(collection)
        return redirect(request.path)
    context = {"collection": collection, "form": form, "sets": collection.topics.defer("model")}
    return render(request, "topics/topics.html", context)
