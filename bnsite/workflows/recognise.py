"""Recognise a recording, or an excerpt of it, with its collection's text and glossary."""

from bnsite.archive.models import MachineOutput, Recording
from bnsite.core.notices import unheard_languages
from bnsite.jobs.attempt import Attempt
from bnsite.jobs.models import Job
from bnsite.recognition.passes import acoustic_pass, pass_key
from bnsite.recognition.resumable import ResumableTranscriber
from bnsite.recognition.transcribers import provenance, transcriber_for
from transcription.recognisers.catalogue import Choice
from transcription.sounds.analyser import AudioAnalyser
from transcription.words import Hypothesis, Seconds, Stretch, shifted


def recognise(
    attempt: Attempt,
    recording: Recording,
    choice: Choice,
    output: MachineOutput,
    flaws: list[str],
    analyser: AudioAnalyser | None = None,
    excerpt: Stretch | None = None,
) -> Hypothesis:
    """Return the words on the recording's clock, and note in `output` what made them."""
    alternatives = Hypothesis()
    plain = transcriber_for(recording.collection, output.language, choice, recording)
    settings = provenance(plain.knowledge)
    inputs = pass_key(recording, choice.pinned, output.language, excerpt), settings
    transcriber = ResumableTranscriber(plain, attempt, inputs)
    stage = "Rescoring" if attempt.job.kind == Job.Kind.RESCORE else "Transcribing"
    start, length = 0.0, recording.duration
    if excerpt:
        stage, start, length = (
            f"{stage} with the best model",
            excerpt.start,
            excerpt.end - excerpt.start,
        )
    attempt.report(stage)

    def report(done: Seconds) -> None:
        attempt.report(stage, done / length if length else 0, length)
        attempt.make_way()

    batches = acoustic_pass(
        recording, choice.pinned, transcriber, attempt.note_progress, analyser, excerpt
    )
    found = transcriber.decode(batches, report, alternatives)
    output.foreign, output.gaps = shifted(found.foreign, start), shifted(found.gaps, start)
    flaws.append(unheard_languages(found.faults))
    output.model, output.system = choice.model, transcriber.system
    models = {"revision": choice.revision, "foreign_models": found.models}
    output.settings = settings | models | {"names": found.names}
    output.alternatives = [
        (round(start + (word.start + word.end) / 2, 2), word.text) for word in alternatives
    ]
    return shifted(found.words, start)
