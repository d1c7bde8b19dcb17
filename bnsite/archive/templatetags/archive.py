from bisect import bisect_right
from html import escape

from django import template
from django.utils.safestring import SafeString, mark_safe

from bnsite.archive.models import Recording
from bnsite.core import formats
from transcription.languages import get_language, names
from transcription.languages.sentence_ends import sentence_starts
from transcription.words import Hypothesis, Origin, Seconds, middle

register = template.Library()

DOUBTFUL = 0.5
LOOKS = {origin: f' class="{origin}"' for origin in (Origin.REPAIRED, Origin.CORRECTED)}
CONDITIONS = {
    "telephone": "telephone speech",
    "music": "speech over music",
    "noise": "speech in noise",
}


@register.filter
def timecode(time: Seconds | None) -> str:
    return "" if time is None else formats.timecode(time)


@register.filter
def language_name(code: str) -> str:
    return names.language_name(code)


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


@register.filter
def about_percent(share: float) -> str:
    return f"about {share:.0%}" if share >= 0.01 else "under 1%"


@register.filter
def source_line(recording: Recording) -> SafeString:
    parts = [
        recording.aired,
        recording.channel,
        recording.programme or recording.source_id or recording.title,
        recording.collection.name,
    ]
    badge = '<span class="badge">Invented</span> ' * recording.collection.is_invented
    return mark_safe(badge + escape(" · ".join(dict.fromkeys(filter(None, parts)))))


@register.filter
def curve_points(curve: list[tuple[Seconds, float]]) -> str:
    """Write a curve's points for an SVG that is one unit high, with its peak near the top."""
    peak = max((value for _, value in curve), default=0) or 1
    return " ".join(f"{time:.1f},{0.95 - 0.9 * value / peak:.3f}" for time, value in curve)


@register.filter
def sound_bands(recording: Recording) -> SafeString:
    """Draw sounds along the top of the timeline, and gaps below. Clean speech is left blank."""
    bands = []
    for start, end, sound, condition in recording.stretches:
        if (look := condition or sound) != "clean":
            title = f"{formats.timecode(start)} {CONDITIONS.get(condition, sound)}"
            shape = (
                f'class="band {look}{" behind" if condition else ""}" x="{start}" '
                f'width="{end - start:.2f}" height="0.16"'
            )
            bands.append(f"<rect {shape}><title>{title}</title></rect>")
    for gap in recording.gaps:
        title = f"<title>{formats.describe_gap(gap)}</title>"
        bands.append(
            f'<path class="spot untranscribed" d="M{gap.start} 0.7H{gap.end}">{title}</path>'
        )
    return mark_safe("".join(bands))


@register.filter
def hit_marks(hits: list[tuple[Seconds, Seconds]]) -> SafeString:
    """Draw the hits along the bottom of the timeline."""
    marks = (f'<path class="hit" data-hit="{at:.3f}" d="M{at:.3f} 0.8V1"/>' for at, _ in hits)
    return mark_safe("".join(marks))


@register.filter
def timed_spans(words: Hypothesis, recording: Recording) -> SafeString:
    """Write a run of a recording's words as spans. Each that ends a sentence has `data-stop`."""
    stops = _last_words(words, recording)
    # Not a template loop, which takes a second over three hours of words.
    spans = [
        f'<span data-start="{start:.3f}" data-end="{end:.3f}"'
        + (" data-stop" if at in stops else "")
        + (LOOKS.get(origin) or ' class="doubtful"' * (confidence < DOUBTFUL))
        + f">{text if text.isalpha() else escape(text)}</span>"
        for at, (text, start, end, confidence, origin, _) in enumerate(words)
    ]
    return mark_safe(" ".join(spans))


def _last_words(words: Hypothesis, recording: Recording) -> set[int]:
    """Return the index of each word that ends a sentence."""
    if not words:
        return set()
    # Whether "U.S." ends one depends on the next word, which may lie beyond these.
    after = bisect_right(recording.words, middle(words[-1]), key=middle)
    following = recording.words[after : after + 1]
    starts = sentence_starts(words + following, get_language(recording.language))
    return {at - 1 for at in starts} | (set() if following else {len(words) - 1})
