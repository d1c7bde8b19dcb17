"""The repeats that a recording is searched for."""

from collections.abc import Sequence

from django.db.models import F, Max, QuerySet

from bnsite.archive.models import Repeat
from transcription.sounds import repeats
from transcription.sounds.fingerprints import Fingerprint

# A new recording is searched for this many of the repeats that nobody has confirmed.
MOST_UNCONFIRMED = 200


def usual_repeats(among: QuerySet[Repeat]) -> list[Repeat]:
    """Return the confirmed repeats, and the most recently aired of the others."""
    others = among.filter(is_confirmed=False).annotate(last=Max("spots__pk"))
    latest = others.order_by(F("last").desc(nulls_last=True)).values_list("pk", flat=True)
    return [*among.filter(is_confirmed=True), *among.filter(pk__in=list(latest[:MOST_UNCONFIRMED]))]


def library_of(known: Sequence[Repeat]) -> repeats.Library:
    return repeats.Library(
        [repeats.Repeat(one.pk, Fingerprint.unpack(one.peaks), one.length) for one in known]
    )
