"""Which words of a hypothesis are scored against which of a reference."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import PurePosixPath
from typing import NamedTuple

from transcription.errors import InputError
from transcription.formats.scripts import Script, Utterance
from transcription.scoring.alignment import align
from transcription.scoring.network import Network, NetworkBuilder
from transcription.scoring.paths import ABSENT
from transcription.scoring.wer import WordErrors
from transcription.words import Seconds


class Pair(NamedTuple):
    """One step of an alignment, in words."""

    kind: str
    reference: str
    hypothesis: str
    # The number of the reference's word or, for an insertion, of the one before it.
    place: int
    # As the reference writes it.
    written: str
    time: Seconds | None
    condition: str


class ScriptPair(NamedTuple):
    reference: Script
    hypothesis: Script | None


def aligned(
    reference: Script, hypothesis: Script, build: NetworkBuilder, whole: Network | None = None
) -> list[Pair]:
    """Align a hypothesis with its reference, word by word.

    A caller with several hypotheses can pass the reference's network as `whole`, to build it once.

    >>> texts = "The ferry sails.", "the fairy sails now"
    >>> scripts = [Script("", "txt", [Utterance([text])]) for text in texts]
    >>> [pair.kind for pair in aligned(*scripts, NetworkBuilder("basic", "en"))]
    ['C', 'S', 'C', 'I']
    """
    pairs, offset = [], 0
    for ref, hyp in _stretches(reference, hypothesis):
        one = whole if whole and ref is reference.utterances else build(ref)
        other = build(hyp)
        place, condition = 0, ref[0].condition if ref else ""
        for kind, row, column in align(one, other):
            written, source = one.sources[row] if row != ABSENT else ("", None)
            origin = other.sources[column].utterance if column != ABSENT else None
            if source:
                place, condition = row, source.condition
            timed = (
                origin if hypothesis.is_word_timed else source if reference.is_word_timed else None
            )
            texts = one.texts[row] if source else "", other.texts[column] if origin else ""
            # The first word of an utterance is at its start, whatever times the others.
            opens = source if source and one.sources[row - 1].utterance is not source else None
            clock = timed or opens
            pairs.append(
                Pair(
                    kind, *texts, offset + place, written, clock.start if clock else None, condition
                )
            )
        offset += len(one.texts)
    return pairs


def count_errors(pairs: Iterable[Pair]) -> WordErrors:
    """Count the errors in an alignment."""
    kinds = Counter(pair.kind for pair in pairs)
    return WordErrors(kinds["S"], kinds["D"], kinds["I"], kinds["C"] + kinds["S"] + kinds["D"])


def pair_scripts(references: list[Script], hypotheses: list[Script]) -> list[ScriptPair]:
    """Pair references with hypotheses by name. Raises InputError.

    If either file names nothing, the two are compared whole.
    """
    if len(references) == len(hypotheses) == 1 or not all(s.name for s in references + hypotheses):
        return [ScriptPair(joined(references), joined(hypotheses))]
    for key in (str.casefold, stem_of):
        ref, hyp = (
            {key(script.name): script for script in own} for own in (references, hypotheses)
        )
        if hyp.keys() <= ref.keys() and len(ref) + len(hyp) == len(references + hypotheses):
            return [ScriptPair(script, hyp.get(name)) for name, script in ref.items()]
    if not references:
        return [ScriptPair(joined([]), joined(hypotheses))]
    strays = [s.name for s in hypotheses if stem_of(s.name) not in ref] or [hypotheses[0].name]
    raise InputError(f"it has words for {strays[0]}, which the reference does not have just once")


def joined(scripts: list[Script]) -> Script:
    """Join scripts into one. Times are dropped if there are several."""
    if len(scripts) == 1:
        return scripts[0]
    # Each has a clock of its own.
    untimed = (replace(u, start=None, end=None) for s in scripts for u in s.utterances)
    return Script("", "txt", list(untimed))


def stem_of(name: str) -> str:
    """Return a file's name in lower case, without its folders and suffix."""
    path = PurePosixPath(name.replace("\\", "/"))
    has_suffix = path.suffix[1:2].isalpha() and len(path.suffix) <= 5
    return (path.stem if has_suffix else path.name).casefold()


def _stretches(
    reference: Script, hypothesis: Script
) -> Iterator[tuple[list[Utterance], list[Utterance]]]:
    """Only STM has times that are exact enough to score by. Anything else is aligned whole."""
    ref, hyp = reference.utterances, hypothesis.utterances
    channels = {utterance.channel for utterance in ref}
    if reference.format == "stm" and hypothesis.is_word_timed and len(channels) == 1:
        yield from _by_segment(ref, hyp)
    elif reference.format in ("stm", "ctm") and hyp and channels >= {u.channel for u in hyp}:
        for channel in sorted(channels):
            own = [[u for u in every if u.channel == channel] for every in (ref, hyp)]
            is_timed = reference.format == "stm" and hypothesis.is_word_timed
            yield from _by_segment(*own) if is_timed else [(own[0], own[1])]
    else:
        gaps = [
            (u.start or 0, u.end or 0) for u in ref if u.is_ignored and hypothesis.is_word_timed
        ]
        yield ref, [u for u in hyp if not any(a <= _middle(u) < b for a, b in gaps)]


def _by_segment(
    ref: list[Utterance], hyp: list[Utterance]
) -> Iterator[tuple[list[Utterance], list[Utterance]]]:
    """A word goes to the first segment that ends after its middle."""
    ends = list(accumulate((utterance.end or 0 for utterance in ref), max))
    shares: list[list[Utterance]] = [[] for _ in ref]
    for word in hyp:
        shares[min(bisect_right(ends, _middle(word)), len(ref) - 1)].append(word)
    return (([one], own) for one, own in zip(ref, shares, strict=True) if not one.is_ignored)


def _middle(utterance: Utterance) -> Seconds:
    return ((utterance.start or 0) + (utterance.end or 0)) / 2
