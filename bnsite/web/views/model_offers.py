from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from bnsite.accounts.roles import admin_only
from bnsite.archive.access import collection_for
from bnsite.core.forms import cleaned
from bnsite.recognition.fallbacks import NoOfferError
from bnsite.recognition.forms import ModelOfferForm
from bnsite.workflows.model_offers import act_on_offer

# Each action -> what the page says once it is done.
OUTCOMES = {
    "try": "The first choice is being tried.",
    "move": "Moved. New recordings use the new model, and Rescore applies it to those here.",
    "move-and-transcribe": "Moved. Transcribing {recordings} again; corrections stay.",
    "stay": "The collection keeps its model.",
}


@admin_only
@require_POST
def answer(request: HttpRequest, pk: int) -> HttpResponse:
    found, asked = collection_for(request, pk), cleaned(ModelOfferForm(request.POST))
    try:
        count = act_on_offer(found, asked)
        recordings = f"{count:,} recording{pluralize(count)}"
        messages.success(request, OUTCOMES[asked["action"]].format(recordings=recordings))
    except NoOfferError as error:
        messages.error(request, str(error))
    return redirect(found)
