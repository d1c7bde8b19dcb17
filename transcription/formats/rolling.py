"""Give each word of rolling captions once, and keep the speech that really repeats.

Live captions roll up: a cue shows the last lines of the one before, and adds to them. A file may
roll for one item and pop on for the next, so each run of cues is judged by itself.
"""

import re
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from rapidfuzz.distance import Levenshtein

from transcription.formats.scripts import Script, Utterance
from transcription.languages.base import bare_words
from transcription.words import Seconds

# Converters leave frames between the cues of a roll. In a pause, a line can wait much longer.
SHORT_GAP: Seconds = 1
LONGEST_PAUSE: Seconds = 30
# People seldom say a line of this many words twice running.
LONG_LINE = 3
# A run of cues with this much evidence rolls.
ENOUGH = 2
# In words: three full rows.
LONGEST_ROWS = 25


@dataclass(frozen=True)
class _Carry:
    """What a cue has of the one before it."""

    words: int = 0
    # 0 where it may well be said again, 1 where it looks like a roll, 2 where it plainly is one.
    evidence: int = 0


def captions_as_script(cues: list[Utterance], format_name: str, rolls: bool = False) -> Script:
    """Put the cues in time order, each on one line, with only the words that it adds.

    `rolls` is for a file that is known to roll throughout.
    """
    screens = _whole_words(_screens(cues))
    repeats = [0, *_repeated_words(screens, rolls)][: len(screens)]
    said = (
        replace(screen, parts=[" ".join(screen.text.split()[count:])])
        for screen, count in zip(screens, repeats, strict=True)
    )
    return Script("", format_name, [cue for cue in said if cue.text])


def _screens(cues: list[Utterance]) -> list[Utterance]:
    """Drop each copy of a cue, and join the rows that come and go together."""
    screens: list[Utterance] = []
    ordered = sorted((cue for cue in cues if cue.text.strip()), key=lambda cue: cue.start or 0)
    for start, together in groupby(ordered, lambda cue: cue.start):
        # A copy may end later: a live cue's end is not known when it is first sent.
        ends = {"\n".join(_lines(cue)): cue.end for cue in together}
        for end, rows in groupby(ends, ends.__getitem__):
            screens.append(Utterance(["\n".join(rows)], start, end))
    return screens


def _whole_words(screens: list[Utterance]) -> list[Utterance]:
    """Drop the screens that show half a word: CEA-608 paints two letters at a time."""

    def is_half(screen: Utterance, following: list[Utterance]) -> bool:
        after = following[0]
        rest = after.text.removeprefix(screen.text)
        is_brief = (after.start or 0) - (screen.start or 0) < SHORT_GAP / 2
        # In captions of a word each, "the" may well come before "theory".
        is_painted = len(screen.text.split()) > 1 or any(
            later.text.startswith(after.text) for later in following[1:]
        )
        return is_brief and is_painted and rest != after.text and bool(rest[:1].strip())

    whole = [one for n, one in enumerate(screens[:-1]) if not is_half(one, screens[n + 1 : n + 3])]
    return whole + screens[-1:]


def _repeated_words(screens: list[Utterance], rolls: bool) -> list[int]:
    """For each screen after the first, count its opening words that are only shown again."""
    carries = (_carry(before, after) for before, after in pairwise(screens))
    runs = [list(run) for _, run in groupby(carries, lambda carry: carry.words > 0)]
    evidence = [sum(carry.evidence for carry in run) for run in runs]
    rolling = sum(len(run) for run, own in zip(runs, evidence, strict=True) if own >= ENOUGH)
    # Where most of a file rolls, a doubtful run rolls too.
    needed = 1 if rolling > len(screens) / 2 else ENOUGH
    return [
        carry.words if rolls or own >= needed else 0
        for run, own in zip(runs, evidence, strict=True)
        for carry in run
    ]


def _carry(before: Utterance, after: Utterance) -> _Carry:
    gap = (after.start or 0) - (before.end or 0)
    old, new, words = _lines(before), _lines(after), after.text.split()
    # A chant that fills the screen looks the same after each roll.
    first = 1 if old == new and len(set(old)) == 1 and len(old) > 1 else 0
    for top in range(first, len(old)):
        kept = " ".join(old[top:]).split()
        if not _is_same(words[: len(kept)], kept):
            continue
        added = words[len(kept) :]
        if gap > (LONGEST_PAUSE if added else SHORT_GAP):
            break
        # A screen that is drawn again, or one more "No.", says nothing either way.
        if set(bare_words(" ".join(added))) <= set(bare_words(" ".join(kept))):
            return _Carry(len(kept))
        keeps_lines = new[: len(old) - top] == old[top:]
        is_plain = keeps_lines and gap <= SHORT_GAP and (top > 0 or len(kept) >= LONG_LINE)
        return _Carry(len(kept), 2 if is_plain else 1)
    else:
        # Some converters put a screen's rows on one line.
        said = before.text.split()
        for count in range(min(len(said), len(words), LONGEST_ROWS) - 1, LONG_LINE - 1, -1):
            if gap <= SHORT_GAP and said[-count:] == words[:count]:
                return _Carry(count, 1)
    return _Carry()


def _is_same(shown: list[str], before: list[str]) -> bool:
    """Tell whether two lines match, allowing for a letter that was corrected as it rolled up."""
    is_mendable = len(shown) == len(before) >= LONG_LINE
    one, other = " ".join(shown), " ".join(before)
    is_mended = is_mendable and Levenshtein.distance(one, other, score_cutoff=1) == 1
    return one == other or (is_mended and re.findall(r"\d", one) == re.findall(r"\d", other))


def _lines(cue: Utterance) -> list[str]:
    return [" ".join(line.split()) for line in cue.text.split("\n") if line.strip()]
