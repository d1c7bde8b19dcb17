"""Find the derived data that is stale, and queue the jobs that rebuild it.

All of it is judged from what is stored now, never from what has just happened. So `schedule` may be
called at any time, and `sweep` finds whatever a crash or a missing call has left behind.
"""

from datetime import timedelta

from django.db.models import Exists, Max, OuterRef, Q
from django.db.models.functions import Least
from django.utils import timezone

from bnsite.archive.models import Collection, Derivation, Recording
from bnsite.archive.products import Product
from bnsite.articles.models import UNREAD
from bnsite.core.digests import digest_of
from bnsite.evaluation.held_out import corrected_recordings, references_for, tuning_references
from bnsite.jobs import queue
from bnsite.jobs.models import Job
from bnsite.language_models.models import Text, TrainedModel
from bnsite.names.mending import still_to_mend, still_to_take_back
from bnsite.speakers.naming import named_speakers
from transcription.lm.weights import WEIGHTS_VERSION
from transcription.scoring import estimate


def _topic_sets(collection: Collection) -> list[tuple[int, bool]]:
    rows = collection.topics.values_list("pk", "accuracy")
    # Each changes the topics twice: when it takes the place of another, and when it is learnt.
    return [(pk, accuracy is not None) for pk, accuracy in rows]


def _named_voices(collection: Collection) -> list[tuple[int, str]]:
    return sorted(named_speakers(collection).values_list("pk", "name"))


def _confirmed_repeats(collection: Collection) -> list[tuple[int, str]]:
    return sorted(collection.repeats.filter(is_confirmed=True).values_list("pk", "kind"))


def _calibration(collection: Collection) -> object:
    return estimate.WEIGHTS, sorted(estimate.CALIBRATED_MODELS), sorted(estimate.CALIBRATED_SYSTEMS)


NAMES = Product(Job.Kind.NAME, "Finding names", 50, backlog_priority=Job.Priority.LAST)
EMBEDDINGS = Product(Job.Kind.EMBED, "Reading for meaning", 256)
TOPICS = Product(Job.Kind.TOPICS, "Choosing topics", 1000, EMBEDDINGS.is_current(), _topic_sets)
SUGGESTED_NAMES = Product(
    Job.Kind.VOICES, "Matching voices", 2000, Q(audio_labels__isnull=False), _named_voices
)
SPOTS = Product(
    Job.Kind.REPEATS, "Comparing recordings", 10, Q(peaks__isnull=False), _confirmed_repeats
)
ESTIMATES = Product(Job.Kind.ESTIMATE, "Estimating errors", 1000, ~Q(original=""), _calibration)
LEARNT_NAMES = Product(Job.Kind.GATHER, "Learning names", 500)
PRODUCTS = (LEARNT_NAMES, ESTIMATES, EMBEDDINGS, TOPICS, SUGGESTED_NAMES, SPOTS, NAMES)
# How long edits must have paused, so that a run of them costs one job. Training is far slower.
PAUSE, TRAINING_PAUSE = timedelta(seconds=3), timedelta(minutes=5)


def schedule(collection: Collection | None, recording: Recording | None = None) -> None:
    """Queue what is stale in a collection or, without one, among the generic language models.

    After a change to one `recording`, name it: the rest of a large collection is then not read.
    """
    if not recording:
        _schedule_training(None)
    if collection is None or collection.removed:
        return
    for product in PRODUCTS:
        _schedule_product(product, collection, recording)
    _schedule_training(collection)
    if not recording:
        _schedule_uploads(collection)
        _schedule_mending(collection)
        _schedule_tuning(collection)


def sweep() -> None:
    """Queue what is stale anywhere, and any recording that has neither words nor a job."""
    jobs = Job.objects.filter(kind__in=[Job.Kind.TRANSCRIBE, Job.Kind.RESCORE])
    for recording in Recording.objects.filter(transcript=None).exclude(jobs__in=jobs):
        queue.enqueue(Job.Kind.TRANSCRIBE, recording.collection, recording, Job.Priority.BACKFILL)
    schedule(None)
    for collection in Collection.objects.all():
        schedule(collection)


def train_now() -> None:
    """Queue every stale language model, with no wait for corrections to pause."""
    for collection in (None, *Collection.objects.all()):
        _schedule_training(collection)
    training = Job.objects.filter(kind=Job.Kind.TRAIN, state=Job.State.WAITING)
    training.update(priority=Least("priority", Job.Priority.BRIEF))
    queue.hasten(training)


def _schedule_product(product: Product, collection: Collection, only: Recording | None) -> None:
    basis = product.basis(collection)
    stale = product.stale(collection, basis)
    stale = stale.filter(pk=only.pk) if only else stale
    last = _last_job(product.kind, collection)
    # What a job has in hand, failed on or was cancelled for waits until it changes again.
    if last and last.state != Job.State.DONE and last.basis == basis:
        stale = stale.filter(revised__gt=last.changed)
    if revised := stale.aggregate(latest=Max("revised"))["latest"]:
        built = Derivation.objects.filter(kind=product.kind, recording=OuterRef("pk"))
        is_first_build = stale.exclude(Exists(built)).exists()
        due = None if is_first_build else revised + PAUSE
        queue.enqueue(product.kind, collection, not_before=due, basis=basis)


def _schedule_uploads(collection: Collection) -> None:
    """Queue the learning of new topics, and the reading of new articles."""
    articles = digest_of(list(collection.texts.values_list("pk", flat=True)))
    for kind, waiting, basis in (
        (Job.Kind.TOPICS, collection.topics.filter(model=None), TOPICS.basis(collection)),
        (Job.Kind.ARTICLES, collection.texts.filter(UNREAD), articles),
    ):
        if waiting.exists():
            last = _last_job(kind, collection)
            if not last or last.state == Job.State.DONE or last.basis != basis:
                queue.enqueue(kind, collection, priority=Job.Priority.ASKED_FOR, basis=basis)


def _schedule_mending(collection: Collection) -> None:
    if still_to_mend(collection).exists() or still_to_take_back(collection).exists():
        basis = digest_of(list(collection.name_decisions.order_by("pk").values_list("is_undone")))
        last = _last_job(Job.Kind.MEND, collection)
        if not last or last.state == Job.State.DONE or last.basis != basis:
            queue.enqueue(Job.Kind.MEND, collection, basis=basis)


def _schedule_training(collection: Collection | None) -> None:
    texts = list(Text.objects.filter(collection=collection).values_list("language", "pk"))
    trained = TrainedModel.objects.filter(collection=collection).values_list("language", flat=True)
    corrected = corrected_recordings(collection)
    uploaded = {language for language, _ in texts} | set(trained)
    for language in sorted(uploaded | set(corrected.values_list("language", flat=True))):
        own = corrected.filter(language=language).order_by("pk")
        references = references_for(collection).order_by("pk").values_list("pk", "uploaded")
        files = digest_of(([pk for code, pk in texts if code == language], list(references)))[:32]
        basis = files + digest_of(list(own.values_list("pk", "revision")))[:32]
        last = _last_job(Job.Kind.TRAIN, collection, language)
        if last and last.basis == basis:
            continue
        if language in uploaded and not (last and last.basis.startswith(files)):
            queue.enqueue(Job.Kind.TRAIN, collection, basis=basis, language=language)
        else:
            # Only corrections have changed, and a new recording matters more than a sentence.
            revised = own.aggregate(latest=Max("revised"))["latest"] or timezone.now()
            queue.enqueue(
                Job.Kind.TRAIN,
                collection,
                priority=Job.Priority.ASKED_FOR,
                not_before=revised + TRAINING_PAUSE,
                basis=basis,
                language=language,
            )


def _schedule_tuning(collection: Collection) -> None:
    references = tuning_references(collection).order_by("pk").values_list("pk", "uploaded")
    if not (references or collection.tunings.exists()):
        return
    trained = TrainedModel.objects.filter(Q(collection=collection) | Q(collection=None))
    chosen = sorted((code, one["model"]) for code, one in collection.chosen_models.items())
    settings = collection.model or chosen, collection.system, WEIGHTS_VERSION
    basis = digest_of((list(references), sorted(trained.values_list("pk", flat=True)), settings))
    last = _last_job(Job.Kind.TUNE, collection)
    if not last or last.basis != basis:
        queue.enqueue(Job.Kind.TUNE, collection, basis=basis)


def _last_job(kind: Job.Kind, collection: Collection | None, language: str = "") -> Job | None:
    return Job.objects.filter(kind=kind, collection=collection, language=language).last()
