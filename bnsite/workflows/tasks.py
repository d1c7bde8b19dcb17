"""What each kind of job does. The web process never imports this, nor the models behind it."""

from functools import partial

from django.db import close_old_connections
from django.db.models import QuerySet

from bnsite.archive.estimates import estimate_errors
from bnsite.archive.media.tasks import transcode
from bnsite.archive.models import Collection
from bnsite.archive.tasks import find_names
from bnsite.articles.tasks import read_texts
from bnsite.ingest.slices import unpack
from bnsite.jobs.attempt import Attempt
from bnsite.jobs.broker import WORK, app
from bnsite.jobs.models import Job
from bnsite.jobs.queue import claim
from bnsite.jobs.runner import Task, run
from bnsite.names.mending import mend
from bnsite.names.tasks import gather_names
from bnsite.recognition.model_choice import try_better_models
from bnsite.repeats.tasks import find_repeats
from bnsite.search.tasks import embed
from bnsite.speakers.tasks import suggest_names
from bnsite.topics.tasks import assign_topics, learn_new_topics
from bnsite.workflows import derived
from bnsite.workflows.compare import compare
from bnsite.workflows.retranscribe import retranscribe
from bnsite.workflows.train import train
from bnsite.workflows.transcribe import transcribe
from bnsite.workflows.tune import tune


def _topics(attempt: Attempt) -> None:
    learn_new_topics(attempt)
    derived.TOPICS.refresh(attempt, assign_topics)


TASKS: dict[str, Task] = {
    Job.Kind.UNPACK: unpack,
    Job.Kind.TRANSCODE: transcode,
    Job.Kind.TRAIN: train,
    Job.Kind.TRANSCRIBE: transcribe,
    Job.Kind.EMBED: partial(derived.EMBEDDINGS.refresh, prepare=embed),
    Job.Kind.NAME: partial(derived.NAMES.refresh, prepare=find_names),
    Job.Kind.VOICES: partial(derived.SUGGESTED_NAMES.refresh, prepare=suggest_names),
    Job.Kind.ESTIMATE: partial(derived.ESTIMATES.refresh, prepare=estimate_errors),
    Job.Kind.GATHER: partial(derived.LEARNT_NAMES.refresh, prepare=gather_names),
    Job.Kind.MEND: mend,
    Job.Kind.TOPICS: _topics,
    Job.Kind.ARTICLES: read_texts,
    Job.Kind.REPEATS: partial(derived.SPOTS.refresh, prepare=find_repeats),
    Job.Kind.TUNE: tune,
    Job.Kind.COMPARE: compare,
    Job.Kind.RESCORE: transcribe,
    Job.Kind.RETRANSCRIBE: retranscribe,
    Job.Kind.MODELS: try_better_models,
}


@app.task(name=WORK)
def work() -> None:
    try:
        run_jobs(Job.objects.all())
    finally:
        close_old_connections()


def run_jobs(among: QuerySet[Job]) -> None:
    """Run these jobs, the most urgent first, until none is waiting."""
    while job := claim(among):
        run(Attempt(job, among), TASKS[job.kind])
        _follow_up(job)


def _follow_up(job: Job) -> None:
    """Queue what has become stale through this job, or while it ran."""
    if job.collection_id is None:
        derived.sweep()
    # Its recording may have been moved meanwhile.
    for collection in Collection.objects.filter(jobs=job.pk):
        derived.schedule(collection)
