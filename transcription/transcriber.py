"""A recording in, timed words out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import batched, dropwhile, groupby
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from transcription.audio.chunks import Chunk, speech_chunks
from transcription.audio.containers import Source
from transcription.audio.levels import FRAME_SECONDS
from transcription.audio.mixing import read_audio
from transcription.audio.tracks import programme_sound
from transcription.audio.vad import detect_speech
from transcription.errors import TextError
from transcription.language_id.foreign import ForeignSpeech
from transcription.lm.glossary import Name
from transcription.lm.names.settling import settle
from transcription.lm.recent import RECENT_WORDS
from transcription.recognisers.acoustic_model import AcousticModel, ChunkOutput
from transcription.recognisers.base import Recogniser
from transcription.recognisers.output import AcousticOutput, FixedOutput
from transcription.recognisers.retries import with_retries
from transcription.recognition import Recognition
from transcription.systems.evidence import Evidence, Knowledge
from transcription.systems.learnt_names import with_learnt_names
from transcription.systems.readable import as_written, join_compounds
from transcription.systems.table import SYSTEMS
from transcription.words import Hypothesis, Seconds

if TYPE_CHECKING:
    from transcription.sounds.analyser import AudioAnalyser

LEARNING = ("trigram-oov", "topic")
# Told how far into the recording the work has come.
Progress = Callable[[Seconds], object]


class SearchResult(NamedTuple):
    # One for each acoustic output, on its chunk's clock.
    hypotheses: list[Hypothesis]
    # The words that were nearly chosen.
    alternatives: Hypothesis
    # The gathered names that the hypotheses hold.
    names: Sequence[Name] = ()


class Transcriber:
    def __init__(
        self,
        recogniser: Recogniser,
        knowledge: Knowledge,
        system: str | None = None,
        learns_names: bool | None = None,
    ) -> None:
        """Names are gathered and settled by default, but not for a system that is a baseline."""
        self.recogniser = recogniser
        self.knowledge = knowledge
        self.system = system or default_system(recogniser, knowledge)
        self.learns_names = system in (None, *LEARNING) if learns_names is None else learns_names
        for role in SYSTEMS[self.system].needs:
            if not getattr(knowledge, role):
                raise TextError(f"The {self.system} system needs {role} text, and was given none.")

    def transcribe(
        self,
        path: Source,
        progress: Progress | None = None,
        analyser: AudioAnalyser | None = None,
    ) -> Hypothesis:
        """Return a recording's timed words."""
        return self.recognise(path, progress, analyser).words

    def recognise(
        self,
        path: Source,
        progress: Progress | None = None,
        analyser: AudioAnalyser | None = None,
    ) -> Recognition:
        """Return a recording's words, with its gaps and its stretches in other languages.

        An `analyser` is given the same audio, so that the recording is decoded only once.
        """
        return self.decode(
            self.acoustic_pass(path, self.system != "greedy", analyser=analyser), progress
        )

    def acoustic_pass(
        self,
        path: Source,
        with_alternatives: bool = True,
        after: Seconds = 0,
        analyser: AudioAnalyser | None = None,
    ) -> Iterator[list[AcousticOutput]]:
        """Run the acoustic model, and yield its outputs a batch at a time.

        An interrupted pass can be resumed from the chunk that follows the time `after`.
        """
        every = chunks_of(path, self.recogniser.longest_chunk, analyser)
        first = round(after / FRAME_SECONDS)
        # A chunk is rescored beside the rest of its batch, so a resumed pass keeps to the batches.
        batches = dropwhile(
            lambda batch: batch[-1].timeline.frames[0] < first,
            batched(every, self.recogniser.batch_size, strict=False),
        )
        model = AcousticModel(self.recogniser, self.knowledge.language.code, with_alternatives)
        foreign_speech = ForeignSpeech(model)
        held: list[ChunkOutput] = []
        batch = next(batches, ())
        if batch and batch[0].timeline.frames[0] < first:
            held = [one for one in model(batch) if one.chunk.timeline.frames[0] >= first]
            batch = next(batches, ())
        while batch or held:
            recognised = held + model(batch)
            batch = next(batches, ())
            candidates = foreign_speech.candidate_languages(recognised)
            # The first seconds of a stretch are too few to judge it by, so they wait for the rest.
            is_starting = candidates[-1][-1] and not all(candidates[-1])
            count = len(recognised) - bool(batch and is_starting and len(recognised) > 1)
            main, foreign = foreign_speech.separate(recognised[:count], candidates[:count])
            held = recognised[count:]
            yield sorted(with_retries(main, model) + foreign, key=lambda one: one.timeline.start)

    def decode(
        self,
        batches: Iterable[list[AcousticOutput]],
        progress: Progress | None = None,
        alternatives: Hypothesis | None = None,
    ) -> Recognition:
        """Turn the outputs of an acoustic pass into words, by this transcriber's system.

        If `alternatives` is given, the words that were nearly chosen are appended to it.
        """
        evidence = (Evidence(outputs, self.recogniser, self.knowledge) for outputs in batches)
        return self.decode_evidence(evidence, progress, alternatives)

    def decode_evidence(
        self,
        batches: Iterable[Evidence],
        progress: Progress | None = None,
        alternatives: Hypothesis | None = None,
    ) -> Recognition:
        """Decode as `decode` does, reusing any searches that the evidence has already made."""
        found = Recognition()
        for evidence in batches:
            every = evidence.outputs
            open_ones = [one for one in every if not isinstance(one, FixedOutput)]
            earlier = [word for word in found.words[-RECENT_WORDS:] if not word.language]
            evidence = replace(evidence, outputs=open_ones, earlier=earlier)
            result = self.search(evidence, alternatives is not None)
            hypotheses = iter(result.hypotheses)
            for name in result.names:
                found.names[name.text] = max(name.weight, found.names.get(name.text, 0))
            for one in every:
                words = [*one.words] if isinstance(one, FixedOutput) else next(hypotheses)
                found.add(one, words, self.knowledge.language)
            if alternatives is not None:
                alternatives += result.alternatives
            if progress:
                progress(every[-1].timeline.end)
        runs = groupby(found.words, attrgetter("language"))
        found.words = [w for code, run in runs for w in (run if code else self._written([*run]))]
        if self.learns_names:
            listed = self.knowledge.glossary.names if self.knowledge.glossary else []
            known = [*(name.text for name in listed), *found.names]
            found.words = settle(found.words, known, self.knowledge.language)
        return found

    def search(self, evidence: Evidence, with_alternatives: bool) -> SearchResult:
        """Choose the words of one batch, by this transcriber's system."""
        if not evidence.outputs:
            return SearchResult([], [])
        system = SYSTEMS[self.system]
        chosen, names = (
            with_learnt_names(system, evidence) if self.learns_names else (system(evidence), [])
        )
        alternatives = evidence.alternatives_to(chosen) if with_alternatives else []
        return SearchResult(chosen, alternatives, names)

    def _written(self, words: Hypothesis) -> Hypothesis:
        if self.knowledge.language.joins_compounds and self.system != "greedy":
            words = join_compounds(words, self.knowledge)
        return as_written(words, self.knowledge, self.recogniser)


def chunks_of(
    path: Source, longest: Seconds, analyser: AudioAnalyser | None = None
) -> Iterator[Chunk]:
    """Yield the speech of a recording as chunks of at most `longest` seconds."""
    detected = detect_speech(read_audio(programme_sound(path)))
    return speech_chunks(analyser.observe(detected) if analyser else detected, longest)


def default_system(recogniser: Recogniser, knowledge: Knowledge) -> str:
    """Return the name of the best system for this recogniser and text.

    The built-in language model alone pays only for a model without punctuation, or where the
    recording's own words count too.
    """
    has_own_text = knowledge.glossary or any("builtin" not in m.facts for m in knowledge.models)
    pays_alone = not recogniser.punctuates or knowledge.weights.uses_recent_words
    if has_own_text or (knowledge.generic and pays_alone):
        return "trigram-oov"
    return "greedy"
