"""The phone stage: offer rare words and names that sound like the doubtful stretches."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise, product
from math import inf
from operator import itemgetter

from transcription.lm.glossary import DISTINCT, entries_for
from transcription.phonetics.index import Entry, SoundIndex
from transcription.recognisers.language_scorer import LanguageScorer
from transcription.recognisers.output import (
    AcousticOutput,
    Arc,
    WordPath,
    acoustic_score,
    texts_of,
    words_of,
)
from transcription.systems.evidence import Knowledge
from transcription.words import Origin

DOUBTFUL = 0.8
# However clearly it was heard, a rare word may be any other, and an uncommon one may be a name.
RARE, UNCOMMON = 2e-6, 1e-4
MOST_WORDS = 3
# Beyond this mean cost for each phone, two words do not sound alike.
FURTHEST = 1.4
SHORTEST_PART = 3


@dataclass(frozen=True)
class Repairer:
    output: AcousticOutput
    knowledge: Knowledge
    scorer: LanguageScorer
    punctuates: bool

    def words(self, path: WordPath) -> Iterator[WordPath]:
        """Yield words that sound like the doubtful stretches of a path, to compete in a lattice."""
        models = [
            model.sounds(self.knowledge.language) for model, _ in self.scorer.mixture.with_builtin
        ]
        stretches = self._stretches(path, RARE)
        if self.knowledge.weights.prior:
            # A recogniser that knows the language has offered the real words near its own.
            stretches = [stretch for stretch in stretches if self._has_rare_word(stretch)]
        yield from self._nearest(stretches, models, inf)
        yield from self._respaced(path)

    def names(self, path: WordPath, names: SoundIndex, limit: float) -> Iterator[WordPath]:
        """Yield names that sound like the doubtful stretches of a path.

        A language model prefers any name to gibberish, so `limit` caps the acoustic loss per phone.
        """
        # Of two ways to misspell a name, the one that the language models chose may be the further.
        heard = [path, self.output.greedy] if self.punctuates else [path]
        stretches = dict.fromkeys(one for own in heard for one in self._stretches(own, UNCOMMON))
        yield from self._nearest(list(stretches), [names], limit)
        # A recogniser that writes capitals knows where words end, and its rare words are real.
        if not self.punctuates:
            yield from self._run_together(path, names, limit)

    def offer(self, texts: Sequence[str], stretch: WordPath, loss: float = inf) -> WordPath:
        """Align words over a stretch, at their own acoustic loss or at `loss` if that is less."""
        path = self._force_align(texts, stretch)
        gain = max(0, acoustic_score(stretch) - loss - acoustic_score(path)) / (len(path) or 1)
        return tuple(
            Arc(arc.start, arc.end, arc.word._replace(origin=Origin.REPAIRED), arc.acoustic + gain)
            for arc in path
            if arc.word
        )

    def _nearest(
        self, stretches: list[WordPath], indexes: list[SoundIndex], limit: float
    ) -> Iterator[WordPath]:
        heard = [self._ways(*texts_of(stretch)) for stretch in stretches]
        nearest = [index.nearest([ways[0] for ways in heard]) for index in indexes]
        for stretch, ways, *found in zip(stretches, heard, *nearest, strict=True):
            for entry in dict.fromkeys(entry for entries in found for entry in entries):
                yield self._offer_by_sound(entry, stretch, ways, limit)

    def _offer_by_sound(
        self, entry: Entry, stretch: WordPath, heard: list[Entry], limit: float
    ) -> WordPath:
        """Offer an entry at a loss with two parts, since a name is seldom spelt as it is said.

        One is the phone distance from the words that were heard. The other is how well the name's
        letters fit the audio, which keeps out a name that only resembles a mishearing.
        """
        glossary = self.knowledge.glossary
        if glossary and entry.text in glossary.words:
            limit = min(limit, self.knowledge.weights.name_limit)
        if glossary:
            # A name that the archive only guessed must sound nearer.
            limit *= glossary.weight(entry.text) or 1
        distance, entry = min(
            ((self._distance(form, heard), form) for form in self._forms(entry, stretch)),
            key=itemgetter(0),
        )
        if self._spoken(entry.text) == self._spoken(*texts_of(stretch)):
            return ()
        if distance > FURTHEST * len(entry.phones):
            return ()
        spelt = self._force_align(entry.spelling.split(), stretch)
        if not spelt:
            return ()
        weights = self.knowledge.weights
        loss = weights.sound_cost + weights.sound_distance * distance
        loss += weights.letters * max(0, acoustic_score(stretch) - acoustic_score(spelt))
        # How the user says that a name sounds is taken on trust, however short it is.
        is_hinted = self._spoken(entry.spelling) != self._spoken(entry.text)
        is_close = loss <= limit * max(len(entry.phones) - (0 if is_hinted else 2), 0.1)
        return self.offer(entry.text.split(), stretch, loss) if is_close else ()

    def _forms(self, entry: Entry, stretch: WordPath) -> list[Entry]:
        """Return an entry's forms. A listed name keeps the ending of the word that it replaces."""
        glossary, texts = self.knowledge.glossary, texts_of(stretch)
        if glossary and texts and glossary.words.intersection(self._spoken(entry.text)[-1:]):
            return glossary.inflected(entry, texts[-1])
        return [entry]

    def _distance(self, entry: Entry, heard: list[Entry]) -> float:
        return min(self.knowledge.confusions.distance(entry.phones, way.phones) for way in heard)

    def _run_together(self, path: WordPath, names: SoundIndex, limit: float) -> Iterator[WordPath]:
        """Offer to split one rare word in two, each of them a common word or a name."""
        for arc, text in self._rare_words(path):
            cuts = range(SHORTEST_PART, len(text) - SHORTEST_PART + 1)
            parts = [self._ways(part)[0] for cut in cuts for part in (text[:cut], text[cut:])]
            options = [
                [
                    *[name for name in found if len(name.phones) > DISTINCT][:2],
                    *([part] if self._unigram_probability(part.text) > RARE else []),
                ]
                for part, found in zip(parts, names.nearest(parts), strict=True)
            ]
            pairs = chain.from_iterable(map(product, options[::2], options[1::2], strict=True))
            for first, second in dict.fromkeys(pairs):
                yield self._offer_by_sound(first + second, (arc,), self._ways(text), limit)

    def _respaced(self, path: WordPath) -> Iterator[WordPath]:
        """Offer to join two words, or to split a rare one, since a space cannot be heard."""
        loss = self.knowledge.weights.spacing_cost
        for pair in pairwise(path):
            texts = texts_of(pair)
            if len(texts) == 2 and texts[0].isalpha():
                whole = texts[0] + "".join(self._spoken(texts[1]))
                if self._unigram_probability(whole) > RARE / 10:
                    yield self.offer([whole], pair, loss)
        for arc, text in self._rare_words(path):
            for parts in ([text[:cut], text[cut:]] for cut in range(1, len(text))):
                if min(map(self._unigram_probability, parts)) > RARE:
                    yield self.offer(parts, (arc,), loss)

    def _force_align(self, texts: Sequence[str], stretch: WordPath) -> WordPath:
        heard = texts_of(stretch)
        # Nothing replaces digits, a form like "P&L", or words that have punctuation between them.
        if (
            not heard
            or any(map(str.isdigit, "".join(heard)))
            or re.search("[.,?!;:] | [¿¡]|&", " ".join(heard))
        ):
            return ()
        if self.punctuates:
            texts = self._with_punctuation(texts, heard)
        return self.output.force_align(texts, stretch[0].start, stretch[-1].end) or ()

    def _with_punctuation(self, texts: Sequence[str], heard: Sequence[str]) -> list[str]:
        """Give words their capitals, and the first capital and the marks of those they replace."""
        written = [self.knowledge.written(text) for text in texts]
        opening, letter = re.findall(r"^(\W*)(\w?)", heard[0])[0]
        if letter.isupper():
            written[0] = written[0][0].upper() + written[0][1:]
        written[0] = opening + written[0]
        written[-1] += re.findall(r"\W*$", heard[-1])[0]
        return written

    def _stretches(self, path: WordPath, rarity: float) -> list[WordPath]:
        """Return the runs of a few words, of which at most one is not doubtful."""
        doubtful = [
            any(
                w.confidence < DOUBTFUL or self._unigram_probability(w.text) < rarity
                for w in words_of([a])
            )
            for a in path
        ]
        return [
            path[first:last]
            for first in range(len(path))
            for last in range(first + 1, min(first + MOST_WORDS, len(path)) + 1)
            if sum(doubtful[first:last]) >= max(1, last - first - 1)
        ]

    def _rare_words(self, path: WordPath) -> Iterator[tuple[Arc, str]]:
        for arc in path:
            if (
                arc.word
                and arc.word.text.isalpha()
                and self._unigram_probability(arc.word.text) < RARE
            ):
                yield arc, arc.word.text

    def _has_rare_word(self, stretch: WordPath) -> bool:
        return any(self._unigram_probability(text) < RARE for text in texts_of(stretch))

    def _unigram_probability(self, text: str) -> float:
        return min(map(self.scorer.unigram_probability, self._spoken(text)), default=1)

    def _spoken(self, *texts: str) -> list[str]:
        return [word for text in texts for word in self.knowledge.language.spoken_words(text)]

    def _ways(self, *texts: str) -> list[Entry]:
        return entries_for(" ".join(texts), " ".join(texts), self.knowledge.language)
