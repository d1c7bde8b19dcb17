"""What may flatter a system in a report. Each is said at its top."""

from collections import Counter
from collections.abc import Iterator, Mapping

from bnsite.archive.models import Collection, Recording
from bnsite.evaluation.held_out import names_from_references
from bnsite.evaluation.models import BoundaryList
from bnsite.language_models.store import trained_model
from transcription.languages import get_language
from transcription.languages.base import bare_words
from transcription.lm.overlap import shares_within

# A smaller share of a reference is a stock phrase or two.
LEAKED = 0.02
MOST_NAMED = 3


def fairness_notes(collection: Collection, languages: Mapping[Recording, str]) -> Iterator[str]:
    known = [recording for recording in languages if hasattr(recording, "reference")]
    for code in sorted(set(languages.values())):
        own = [recording for recording in known if languages[recording] == code]
        for role, owner in (("generic", None), ("domain", collection)):
            if not own or not (model := trained_model(owner, code)):
                continue
            if not model.facts["is_text"]:
                yield (
                    f"The {role} model came as an ARPA file, so nobody can tell from here "
                    f"whether it has read the references."
                )
                continue
            shares = shares_within(
                model.corpus, (r.reference.script.text for r in own), get_language(code)
            )
            if leaked := [r for r, share in zip(own, shares, strict=True) if share > LEAKED]:
                yield (
                    f"The {role} language model's text holds the reference for "
                    f"{_some(leaked)}, which flatters the systems that use it."
                )

    if withheld := len(names_from_references(collection)):
        yield (
            f"The systems were given the glossary without {withheld} of its names, which a review "
            f"took from recordings that have references."
        )
    if empty := [r for r in known if not bare_words(r.reference.script.text)]:
        yield (
            f"The reference for {_some(empty)}, as uploaded, has no words, so all that a system "
            f"hears there is an error."
        )
    tuned = {
        pk for t in collection.tunings.all() if t.is_used for pk in (*t.fitted_on, *t.checked_on)
    }
    tuned |= {r.pk for r in known if r.reference.purpose == "tuning"}
    # Another airing of a file is the same sound.
    sounds = set(Recording.everything.filter(pk__in=tuned).values_list("checksum", flat=True))
    if seen := [r for r in known if r.pk in tuned or r.checksum in sounds - {""}]:
        yield (
            f"The tuning set includes {_some(seen)}, which flatters the systems that use "
            f"tuned weights."
        )
    edited = BoundaryList.objects.filter(recording__in=languages, system="").values_list(
        "made_from", flat=True
    )
    for what, sources in (
        ("words", (r.reference.made_from for r in known)),
        ("boundaries", edited),
    ):
        for source, count in Counter(filter(None, sources)).items():
            whose = "one recording" if count == 1 else f"{count} recordings"
            yield (
                f"The reference {what} of {whose} were made by editing the output of "
                f"{source}, and so favour it."
            )


def _some(recordings: list[Recording]) -> str:
    rest = len(recordings) - MOST_NAMED
    named = ", ".join(recording.title for recording in recordings[:MOST_NAMED])
    return f"{named} and {rest} more" if rest > 0 else named
