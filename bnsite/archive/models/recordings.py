from bisect import bisect_left
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models import Q
from django.db.models.fields.files import FieldFile
from django.urls import reverse
from django.utils import timezone

from bnsite.accounts.roles import Person
from bnsite.archive.edits.attribution import speaker_numbers
from bnsite.archive.edits.corrections import CorrectedWords
from bnsite.archive.models.collections import Collection
from bnsite.archive.packing import unpack_words
from bnsite.core.dates import spell_airing
from bnsite.core.formats import timecode
from bnsite.core.soft_deletion import NotDeleted, Removable
from bnsite.core.storage import Stored, owns_files, stored_name
from segmentation.kinds import Kind
from transcription.audio.channels import parse_channels, share_sound
from transcription.languages import get_language
from transcription.scoring.estimate import ErrorEstimate, Estimator
from transcription.transcripts.passages import gaps_by_story, open_gaps
from transcription.words import Hypothesis, Seconds, Stretch, in_languages

if TYPE_CHECKING:
    from bnsite.archive.models.sounds import Speaker
    from transcription.audio.mixing import Mix


class RecordingSet(models.QuerySet["Recording"]):
    def visible_to(self, user: Person) -> Self:
        return self.filter(collection__in=Collection.objects.visible_to(user))


@owns_files
class Recording(Removable):
    """One airing. Captions alone are one too, and so is a text, whose nth word is at time n."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="recordings")
    title = models.CharField(max_length=255)
    original = models.FileField(upload_to=stored_name, blank=True)
    # As it came, with any folders, and its SHA-256.
    filename = models.CharField(max_length=1000, blank=True)
    checksum = models.CharField(max_length=64, blank=True, db_index=True)
    size = models.BigIntegerField(null=True)
    # The air date and time that it came with. With the checksum, they tell a second import.
    imported_as = models.CharField(max_length=100, blank=True)
    # What the file that a text was imported from called it.
    source_id = models.CharField(max_length=255, blank=True)
    channel = models.CharField(max_length=100, blank=True)
    programme = models.CharField(max_length=100, blank=True)
    # When it went out, by the broadcaster's calendar and clock. Null where nobody has said.
    date = models.DateField(null=True, blank=True, db_index=True)
    time = models.TimeField(null=True, blank=True)
    # The zone of that clock: a name such as Europe/Tallinn, or an offset such as +02:00.
    zone = models.CharField(max_length=64, blank=True)
    # A date in its name that reads two ways, until an admin says which.
    doubtful_date = models.CharField(max_length=100, blank=True)
    # What its file's name and tags said, and what spreadsheets did. See `ingest.airings`.
    own_details = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    given_details = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    # What is wrong with its file or its transcript, until an admin has seen it.
    flaw = models.TextField(blank=True)
    # The part of that which is the file's, and which no new transcript mends.
    file_flaw = models.TextField(blank=True)
    # The tracks and channels that are heard, as in "1+2" or "1.2", and those that an admin wants.
    track = models.TextField(default="1")
    chosen_track = models.TextField(blank=True)
    # [track, label] of the default sound, and of any that speaks meanwhile. Null until a job looks.
    audio_services = models.JSONField(null=True)
    # Some of its speech is too quiet to hear, so what is played is levelled.
    is_levelled = models.BooleanField(default=False)
    # Only where a browser could not play the original, or not seek in it exactly.
    playable_copy = models.FileField(upload_to=stored_name, blank=True)
    # In bytes, as it was made, so that damage shows. Null for one that an earlier version made.
    playable_size = models.BigIntegerField(null=True)
    # Of what is played. Blank until a job has looked.
    media_type = models.CharField(max_length=40, blank=True)
    duration = models.FloatField(null=True)
    uploaded = models.DateTimeField(auto_now_add=True)
    # When it first had stories.
    published = models.DateTimeField(null=True)
    # Both are of the newest transcript.
    language = models.CharField(max_length=8, blank=True, db_index=True)
    transcript = models.OneToOneField("Transcript", models.SET_NULL, null=True, related_name="+")
    # The share of its words that are likely to be wrong. Null where nothing tells, or no job has.
    estimated_error_rate = models.FloatField(null=True, db_index=True)
    is_estimate_rough = models.BooleanField(default=False)

    # Goes up whenever its words, stories or place change. See `archive.revisions`.
    revision = models.IntegerField(default=0)
    revised = models.DateTimeField(default=timezone.now, db_index=True)

    objects = NotDeleted.from_queryset(RecordingSet)()
    everything = models.Manager["Recording"]()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["collection", "source_id"],
                condition=~Q(source_id="") & Q(removed=None),
                name="one_text_an_id",
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("recording", args=[self.pk])

    @property
    def is_text(self) -> bool:
        return not self.original

    @property
    def has_times(self) -> bool:
        return bool(self.original) or self.duration is not None

    @property
    def sound(self) -> Mix:
        from transcription.audio.mixing import Mix

        return Mix(Stored(self.original), parse_channels(self.track))

    @property
    def other_services(self) -> list[tuple[str, str]]:
        """The track and label of each sound that speaks at the same time, and is not heard."""
        services = self.audio_services or ()
        return [(track, label) for track, label in services if not share_sound(track, self.track)]

    @property
    def wanted_track(self) -> str:
        """What a job will turn to, if it has not yet."""
        return self.chosen_track or self.track

    @property
    def track_label(self) -> str:
        return dict(self.audio_services or ()).get(self.track) or f"track {self.track}"

    @property
    def played(self) -> FieldFile:
        return self.playable_copy or self.original

    @property
    def aired(self) -> str:
        return spell_airing(self.date, self.time, self.zone)

    @cached_property
    def words(self) -> Hypothesis:
        """The machine's words, with people's corrections over them."""
        return in_languages(
            self.corrected.words, self.transcript.foreign if self.transcript else ()
        )

    @cached_property
    def corrected(self) -> CorrectedWords:
        if not self.transcript:
            return CorrectedWords([])
        # What was said on another track waits until that one is chosen again.
        own = (c for c in self.corrections.all() if share_sound(c.track, self.transcript.track))
        return CorrectedWords(unpack_words(self.transcript.words), own)

    @property
    def gaps(self) -> list[Stretch]:
        """The speech that still has no words."""
        stored = self.transcript.gaps if self.transcript else ()
        return open_gaps((Stretch(*gap) for gap in stored), self.words)

    @property
    def error_estimate(self) -> ErrorEstimate | None:
        """As its words stand now. The stored one follows a moment later."""
        return self.estimate_for(self.words, self.gaps)

    def estimate_for(self, words: Hypothesis, gaps: list[Stretch]) -> ErrorEstimate | None:
        if not (made := self.transcript):
            return None
        return Estimator(made.language, made.model, made.system, made.retranscribed)(words, gaps)

    def gaps_in(self, shown: list[Story]) -> list[list[Stretch]]:
        """Return the gaps in each of these stories."""
        starts = [story.start for story in self.stories.all()] if self.gaps else []
        own = dict(zip(starts, gaps_by_story(self.gaps, starts), strict=True))
        return [own.get(story.start, []) for story in shown]

    @property
    def stretches(self) -> list[Any]:
        return self.audio_labels.stretches if hasattr(self, "audio_labels") else []

    @property
    def turns(self) -> list[Any]:
        return self.audio_labels.turns if hasattr(self, "audio_labels") else []

    def speakers_of(self, words: Hypothesis) -> list[Speaker]:
        """Return one for each word, or none if the recording has no turns."""
        numbers = speaker_numbers(
            words, self.turns, self.corrected.additions, get_language(self.language)
        )
        return [self._speakers[number] for number in numbers]

    @cached_property
    def _speakers(self) -> dict[int, Speaker]:
        return {speaker.number: speaker for speaker in self.speakers.all()}

    def story_at(self, time: Seconds) -> tuple[Story, Hypothesis] | None:
        """Return the story that is on at this time or, in a gap between two, the next."""
        stories = self.stories_with_words()
        return next(
            (pair for pair in stories if time < pair[0].end), stories[-1] if stories else None
        )

    def stories_with_words(self) -> list[tuple[Story, Hypothesis]]:
        stories = list(self.stories.all())
        starts = [word.start for word in self.words]
        edges = [0, *(bisect_left(starts, story.start) for story in stories[1:]), len(starts)]
        return [(s, self.words[a:b]) for s, (a, b) in zip(stories, pairwise(edges), strict=False)]


class MachineOutput(models.Model):
    """Recognised words, with what made them."""

    words = models.BinaryField()
    language = models.CharField(max_length=8)
    model = models.CharField(max_length=500)
    system = models.CharField(max_length=40)
    # The language models, glossary and weights that made it.
    settings = models.JSONField()
    # [time, word] of what was nearly chosen instead, for search.
    alternatives = models.JSONField(default=list)
    # The tracks and channels that it was made from.
    track = models.TextField(default="1")
    # [start, end, language] of each stretch in another language, and of speech that got no words.
    foreign = models.JSONField(default=list)
    gaps = models.JSONField(default=list)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True


class Transcript(MachineOutput):
    """Machine output, never changed. A new run adds another, and this one is then pruned."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="transcripts")
    # {"start", "end", "model", "revision", "system"} of each stretch that another model made.
    retranscribed = models.JSONField(default=list)

    def __str__(self) -> str:
        others = dict.fromkeys(stretch["model"] for stretch in self.retranscribed)
        return ", and in part ".join([f"{self.model}, {self.system}", *others])

    @property
    def other_languages(self) -> list[str]:
        return list(dict.fromkeys(code for _, _, code in self.foreign))


class Retranscription(MachineOutput):
    """A stretch that someone wants at the best quality, and what that model last made of it.

    It outlives the transcript: each new one takes these words in. See `archive.splicing`.
    """

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="retranscriptions")
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    start = models.FloatField()
    end = models.FloatField()
    # Where the sound is cut: further out than the stretch, if there is no pause at its edge.
    cut_start = models.FloatField()
    cut_end = models.FloatField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{timecode(self.start)}–{timecode(self.end)} of {self.recording}"

    @property
    def excerpt(self) -> Stretch:
        return Stretch(self.cut_start, self.cut_end)

    def fits(self, transcript: Transcript) -> bool:
        return (self.track, self.language) == (transcript.track, transcript.language)


class FoundBoundary(NamedTuple):
    """A row of `Segmentation.boundaries`."""

    start: Seconds
    confidence: float
    title: str = ""
    kind: str = Kind.STORY


class Segmentation(models.Model):
    """What the machine found in a transcript, never changed."""

    transcript = models.OneToOneField(Transcript, models.CASCADE, related_name="segmentation")
    method = models.CharField(max_length=40)
    # [start, confidence] of each story, and then its title and its kind if it has them.
    boundaries = models.JSONField()
    # [time, cohesion] at each sentence.
    curve = models.JSONField(default=list)
    # {"form", "counts": [[word, count], ...]} of each cluster of nouns that sound alike.
    nouns = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.method

    @cached_property
    def found(self) -> list[FoundBoundary]:
        return [FoundBoundary(*row) for row in self.boundaries]


class Story(models.Model):
    """Derived, and replaced when it changes. Link to a recording and a time, not to a story."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="stories")
    title = models.TextField()
    is_renamed = models.BooleanField(default=False)
    start = models.FloatField()
    end = models.FloatField()
    # That a story starts here. Null where a person said so.
    confidence = models.FloatField(null=True)
    keywords = models.JSONField(default=list)
    # "people", "places" or "organisations" -> their names.
    names = models.JSONField(default=dict)
    kind = models.CharField(
        max_length=10, choices=[(k.value, k.value) for k in Kind], default=Kind.STORY.value
    )
    # A person has said what kind it is.
    is_confirmed = models.BooleanField(default=False)
    # Null until a job has looked.
    topic = models.CharField(max_length=100, null=True, db_index=True)  # noqa: DJ001
    # A digest of its words and any headline that a person wrote, and the revision that made it so.
    digest = models.CharField(max_length=64, blank=True)
    revision = models.IntegerField(default=0)

    class Meta:
        ordering = ["start"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return f"{reverse('story', args=[self.recording_id])}?t={self.start:.3f}"

    @property
    def written_title(self) -> str:
        """Its headline if a person wrote that, and otherwise blank."""
        return self.title if self.is_renamed else ""

    @property
    def is_news(self) -> bool:
        return self.kind == Kind.STORY

    @property
    def seconds(self) -> Seconds:
        return self.end - self.start
