"""Why a story that is not an exact match is shown, if it should be."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from bnsite.search.analysis import analyse
from bnsite.search.documents import Content
from bnsite.search.fuzzy import FuzzyMatcher
from bnsite.search.matches import Match, Span, in_order, matches_of
from bnsite.search.patterns import Run, Slot, word_runs
from bnsite.search.positions import Terms, pack_terms
from bnsite.search.sound_alikes import SoundAlikes
from bnsite.search.syntax import Texts
from segmentation.embeddings import family_of
from transcription.languages import get_language
from transcription.languages.base import bare_words

# A cosine at which a story is about what the query is about. At each, a made-up word is
# close to about one story in a hundred.
CLOSE_COSINES = {"english": 0.25, "multilingual": 0.4}
# Each word that a story lacks is a pass over the story.
MOST_SOUGHT = 4
_MARKS = '.,;:¿?¡!…"“”'


class _QueryWord(NamedTuple):
    at: int
    typed: str
    run: Run


@dataclass
class Resemblance:
    matches: list[Match] = field(default_factory=list)
    # What was typed -> the story's words that sound like it.
    alike: dict[str, str] = field(default_factory=dict)
    # What was typed -> the story's word in whose place it was also heard.
    alternatives: dict[str, str] = field(default_factory=dict)
    present: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    is_close: bool = False

    def add_alike(self, story: Content, typed: Texts, matches: list[Match]) -> None:
        self.matches += matches
        said = " ".join(story.texts[matches[0].first : matches[0].last + 1])
        self.alike[" ".join(typed).strip(_MARKS)] = said.strip(_MARKS)

    @property
    def was_misheard(self) -> bool:
        """Whether it has every word, some only as it may have been misheard."""
        return bool(self.alike or self.alternatives) and not self.missing

    @property
    def is_strong(self) -> bool:
        return self.is_close or not self.missing

    @property
    def reasons(self) -> list[str]:
        return [
            *(f"“{said}” sounds like “{typed}”" for typed, said in self.alike.items()),
            *(f"“{said}” was also heard as “{typed}”" for typed, said in self.alternatives.items()),
            *(["Close in meaning"] if self.is_close else []),
            *([f"Has {', '.join(self.present)}"] if self.present else []),
        ]


def resemblance(story: Content, texts: Texts, cosine: float | None) -> Resemblance:
    found = Resemblance(is_close=(cosine or 0) >= CLOSE_COSINES[family_of(story.language)])
    absent = {}
    for at, typed, run in _content_words(texts, story.language):
        if matches := matches_of(story.analysis, story.terms, [run]):
            found.matches += matches
            found.present.append(typed)
        elif places := [n for n, text in story.alternatives if _has(text, story.language, run)]:
            found.matches += (Match(n, n, run) for n in places)
            found.alternatives[typed] = story.texts[places[0]].strip(_MARKS)
        elif _has(story.title, story.language, run):
            found.present.append(typed)
        else:
            absent[at] = typed
    if absent:
        _find_sound_alikes(story, texts, absent, found)
    found.missing = list(absent.values())
    found.matches = in_order(found.matches)
    return found


def mishearing(story: Content, texts: Texts, alikes: SoundAlikes) -> Resemblance:
    """Tell which of a sound-alike match's words stand for which of the query's."""
    found = Resemblance()
    runs = {text: word_runs((text,), story.language) for text in texts}
    lacking = {t for t in texts if not all(len(story.terms.find(run).firsts) for run in runs[t])}
    for typed, matches in alikes.found_in(story, lacking):
        found.add_alike(story, typed, matches)
    return found


def _has(text: str, language: str, run: Run) -> bool:
    return bool(len(Terms(_packed(text, language)).find(run).firsts))


@lru_cache(10_000)
def _packed(text: str, language: str) -> bytes:
    return pack_terms(analyse(text.split(), language))


def _find_sound_alikes(
    story: Content, texts: tuple[str, ...], absent: dict[int, str], found: Resemblance
) -> None:
    """Move the words that the story has sound-alikes of from `absent` to `found`."""
    matcher = FuzzyMatcher(story.analysis)
    for at in sorted(absent, key=lambda n: -len(absent[n]))[:MOST_SOUGHT]:
        # The story may have as one word what was typed as two.
        pairs = [range(n, n + 2) for n in (at, at - 1) if 0 <= n < len(texts) - 1]
        for run in [range(at, at + 1), *(pairs if len(texts) <= MOST_SOUGHT else ())]:
            sought = texts[run.start : run.stop]
            span = matcher.find(sought) if at in absent else None
            if span and (len(run) == 1 or _covers_both(span, found, sought, story)):
                part = Run(tuple(Slot("form", text) for text in sought))
                found.add_alike(story, sought, [Match(*span, part)])
                for n in run:
                    absent.pop(n, None)


def _covers_both(span: Span, found: Resemblance, sought: Texts, story: Content) -> bool:
    """A long word that is there must not carry a short one that is not."""
    is_carried = any(span.first <= match.first <= span.last for match in found.matches)
    letters = "".join(story.analysis.letters[span.first : span.last + 1])
    return not is_carried and len(letters) > max(map(len, sought))


@lru_cache(100)
def _content_words(texts: tuple[str, ...], code: str) -> list[_QueryWord]:
    """Return a query's words, without the function words unless there are no others."""
    language = get_language(code)
    places = list(dict.fromkeys(analyse(texts, code).firsts))
    words = [
        _QueryWord(at, " ".join(texts[at:end]).strip(_MARKS), run)
        for at, end, run in zip(
            places, [*places[1:], len(texts)], word_runs(texts, code), strict=False
        )
    ]
    return [
        w for w in words if not all(map(language.is_function_word, bare_words(w.typed)))
    ] or words
