"""What a recording has besides recognised words: voices, music, repeats and captions."""

from django.db import models

from bnsite.archive.models.collections import Collection
from bnsite.archive.models.recordings import Recording
from transcription.diarisation.introductions import Introduction, is_same_name
from transcription.formats.scripts import Script


class AudioLabels(models.Model):
    """Where a recording has music, noise and each speaker. It outlasts its transcripts."""

    recording = models.OneToOneField(
        Recording, models.CASCADE, primary_key=True, related_name="audio_labels"
    )
    # [start, end, sound, condition] of each.
    stretches = models.JSONField()
    # [start, end, the speaker's number] of each.
    turns = models.JSONField()
    # Blank if none could be loaded.
    voice_model = models.CharField(max_length=500, blank=True)
    # The turns were found by a method that has since been bettered.
    is_outdated = models.BooleanField(default=False)

    def __str__(self) -> str:
        return str(self.recording)


class Peaks(models.Model):
    """A recording's fingerprint. It is large, so it has a row of its own."""

    recording = models.OneToOneField(Recording, models.CASCADE, primary_key=True)
    packed = models.BinaryField()
    # With its neighbours in its collection, and with that collection's repeats.
    is_compared = models.BooleanField(default=False, db_index=True)

    def __str__(self) -> str:
        return str(self.recording)


class Speaker(models.Model):
    """One voice in one recording."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="speakers")
    number = models.IntegerField()
    # A unit vector, in half precision.
    voiceprint = models.BinaryField()
    name = models.CharField(max_length=100, blank=True)
    # A person gave the name or, if it is blank, turned a suggestion down.
    is_confirmed = models.BooleanField(default=False, db_index=True)
    # The fields of an `Introduction`, if the recording's words give this voice a name.
    introduction = models.JSONField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["recording", "number"], name="one_speaker_a_number")
        ]

    def __str__(self) -> str:
        if self.name:
            return self.name if self.is_confirmed else f"{self.name} (suggested)"
        return f"Speaker {self.number}"

    @property
    def suggested_by(self) -> Introduction | None:
        """The words that a suggested name came from, unless it came from the voice alone."""
        if self.is_confirmed or not (self.name and self.introduction):
            return None
        said = Introduction(**self.introduction)
        return said if is_same_name(said.name, self.name) else None


class Repeat(models.Model):
    """A sound that a collection airs more than once, or that an admin has marked."""

    class Kind(models.TextChoices):
        # These two change no story. The others are named as the kinds of stories are.
        RERUN = "rerun", "Rerun"
        JINGLE = "jingle", "Jingle"
        ADVERT = "advert", "Advert"
        TEASER = "teaser", "Teaser"
        IDENT = "ident", "Ident"
        SIGN_OFF = "sign-off", "Sign-off"

    HIDDEN = (Kind.ADVERT, Kind.TEASER, Kind.IDENT, Kind.SIGN_OFF)

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="repeats")
    peaks = models.BinaryField()
    length = models.FloatField()
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.RERUN)
    is_confirmed = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.get_kind_display()


class Spot(models.Model):
    """One airing of a repeat."""

    repeat = models.ForeignKey(Repeat, models.CASCADE, related_name="spots")
    recording = models.ForeignKey(Recording, models.CASCADE, related_name="spots")
    start = models.FloatField()
    end = models.FloatField()

    class Meta:
        ordering = ["recording_id", "start"]

    def __str__(self) -> str:
        return str(self.repeat)


class Captions(models.Model):
    """The captions or the script that came with a recording."""

    recording = models.OneToOneField(Recording, models.CASCADE, primary_key=True)
    # Of their file, or blank for a track of the recording itself.
    name = models.CharField(max_length=1000, blank=True)
    stored = models.JSONField()

    def __str__(self) -> str:
        return self.name or "the recording's own captions"

    @property
    def script(self) -> Script:
        return Script.from_json(self.stored)
