"""The job that trains a language model."""

from bnsite.evaluation.held_out import corrected_recordings, references_for
from bnsite.jobs.attempt import Attempt
from bnsite.language_models.store import sweep_scratch
from bnsite.language_models.training import retrain


def train(attempt: Attempt) -> None:
    collection, language = attempt.job.collection, attempt.job.language
    corrected = corrected_recordings(collection).filter(language=language).order_by("pk")
    references = references_for(collection).filter(recording__language__in=["", language])
    attempt.report("Checking the text")
    held_out = [reference.script.text for reference in references]
    # Noting progress fails once a purge has taken the job away, so what it read is never saved.
    progress, on_saving = attempt.report_and_make_way, attempt.note_progress
    retrain(collection, language, corrected, held_out, progress, on_saving)
    sweep_scratch()
    attempt.finish()
