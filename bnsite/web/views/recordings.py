"""Read and hear a recording or one of its stories."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from bnsite.archive.access import recording_for
from bnsite.archive.downloads import played_media
from bnsite.archive.edits.history import history
from bnsite.archive.estimates import estimates_of
from bnsite.archive.forms import TimeForm
from bnsite.archive.models import Recording, Story
from bnsite.core.formats import FORMATS
from bnsite.core.forms import cleaned
from bnsite.speakers.naming import names_in_use
from bnsite.workflows.best_quality import standings
from segmentation.kinds import Kind
from transcription.transcripts.passages import passages
from transcription.words import Hypothesis


# Or Back would show these pages as they were before an edit.
@never_cache
@require_safe
def recording(request: HttpRequest, pk: int) -> HttpResponse:
    found = recording_for(request, pk)
    return _page(request, found, found.stories_with_words(), None)


@never_cache
@require_safe
def story(request: HttpRequest, pk: int) -> HttpResponse:
    found = recording_for(request, pk)
    if not (shown := found.story_at(cleaned(TimeForm(request.GET))["t"] or 0)):
        return redirect(found)
    return _page(request, found, [shown], shown[0])


@require_safe
def media(request: HttpRequest, pk: int) -> HttpResponseBase:
    return played_media(recording_for(request, pk), request.headers.get("Range", ""))


def _page(
    request: HttpRequest,
    recording: Recording,
    shown: list[tuple[Story, Hypothesis]],
    story: Story | None,
) -> HttpResponse:
    stories = list(recording.stories.all())
    gaps = recording.gaps_in([one for one, _ in shown])
    estimates = estimates_of(recording, shown)
    sections = zip(shown, gaps, estimates, standings(recording, shown), strict=True)
    context = {
        "recording": recording,
        "story": story,
        "stories": stories,
        "shown": [
            (one, passages(words, recording.speakers_of(words), own), estimate, best)
            for (one, words), own, estimate, best in sections
        ],
        "estimate": estimates[0] if story else recording.error_estimate,
        "length": max(recording.duration or 0, stories[-1].end if stories else 0),
        "example_times": [("start", "From"), ("end", "To")],
        "kinds": list(Kind),
        "spots": recording.spots.select_related("repeat").defer("repeat__peaks"),
        "voices": names_in_use(recording.collection),
        "history": history(recording),
        "formats": {
            name: own
            for name, own in FORMATS.items()
            if (recording.has_times or not own.needs_times)
            and (recording.turns or not own.needs_speakers)
        },
    }
    return render(request, "archive/recording.html", context)
