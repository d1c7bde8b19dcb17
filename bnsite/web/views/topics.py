from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from bnsite.accounts.roles import admin_only
from bnsite.archive.access import collection_for
from bnsite.topics.forms import TopicsForm
from bnsite.workflows.texts import remove_topics, set_topics


@admin_only
def topics(request: HttpRequest, pk: int) -> HttpResponse:
    collection = collection_for(request, pk)
    if "remove" in request.POST:
        remove_topics(collection, request.POST["remove"].replace("\0", ""))
        return redirect(request.path)
    posted = (request.POST, request.FILES) if request.method == "POST" else ()
    form = TopicsForm(*posted)
    form.initial["language"] = collection.language or "en"
    if form.is_valid():
        set_topics(collection, form)
        return redirect(request.path)
    context = {"collection": collection, "form": form, "sets": collection.topics.defer("model")}
    return render(request, "topics/topics.html", context)
