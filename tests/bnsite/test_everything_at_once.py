"""Edits, rescoring, adverts, moves and the bin, in any order, with jobs that lag behind.

Once the queue has drained, each edit still stands, and derived data is as if built from nothing.
"""

import tempfile
from pathlib import Path

import numpy as np
import pytest
import tantivy
from django.contrib.auth.models import User
from django.db import transaction
from hypothesis import HealthCheck, Phase, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from bnsite.archive.models import (
    AudioLabels,
    Collection,
    Derivation,
    Recording,
    Speaker,
    Spot,
    Story,
)
from bnsite.archive.packing import pack_vector, unpack_vectors
from bnsite.archive.revisions import locked
from bnsite.archive.stories import redraw
from bnsite.jobs.models import Job
from bnsite.language_models.models import TrainedModel
from bnsite.language_models.store import trained_model
from bnsite.search import index
from bnsite.search.documents import Content
from bnsite.search.facets import facets
from bnsite.search.models import Embedding
from bnsite.speakers.encoder import choose_speaker_encoder
from bnsite.workflows import bin, derived, edit
from bnsite.workflows.recordings import edit_recordings
from bnsite.workflows.repeats import label_repeat, mark_example
from tests.support.airings import ADVERT_SECONDS, give_sound
from tests.support.editing import fresh, spoken
from tests.support.jobs import drain
from tests.support.searching import search
from tests.support.services import on_sqlite_only
from tests.support.two_editors import EDITS, Newsroom

ADVERT, ADVERT_AT = "Buy sparkling soap at your shop.", 19
KINDS = ["embed", "name", "topics", "repeats", "voices", "train"]
OTHER_STEPS = st.one_of(
    st.tuples(st.just("confirm"), st.integers(0, 1), st.sampled_from(["advert", "rerun"])),
    st.tuples(
        st.just("name_voice"), st.integers(0, 1), st.sampled_from(["Anna Brask", "Jon Vale"])
    ),
    st.tuples(st.just("move")),
    st.tuples(st.just("bin_or_restore")),
    st.tuples(st.just("work"), st.sets(st.sampled_from(KINDS), min_size=1)),
    st.tuples(st.just("work"), st.just(KINDS)),
)


class Archive(Newsroom):
    """The edited recording ends in an advert. Each of two collections has another airing of it."""

    tail = spoken(ADVERT, start=ADVERT_AT + 1, pace=0.6)

    def __init__(self, recording, people, others):
        self.others, self.home, self.is_binned = others, 0, False
        # What has been said of the advert, and of the newsreader, in each collection.
        self.repeats, self.voices = {}, {}
        super().__init__(recording, people)

    def take(self, step, *arguments):
        if not self.is_binned or step in ("confirm", "name_voice", "bin_or_restore", "work"):
            getattr(self, step)(*arguments)

    def rescore(self, seed):
        super().rescore(seed)
        derived.schedule(self.recording.collection)

    def confirm(self, where, kind):
        if where in self.repeats:
            label_repeat(self.repeats[where], kind)
        else:
            self.repeats[where] = mark_example(self.others[where], 8, 8 + ADVERT_SECONDS, kind)

    def name_voice(self, where, name):
        edit.name_speaker(self.others[where], self.people[0], 1, name)
        self.voices[where] = name

    def move(self):
        self.home = 1 - self.home
        own = Recording.objects.filter(pk=self.recording.pk)
        edit_recordings(own, {}, self.others[self.home].collection)
        self.recording = own.get()

    def bin_or_restore(self):
        own = Recording.everything.get(pk=self.recording.pk)
        (bin.restore if self.is_binned else bin.discard)(own)
        self.is_binned = not self.is_binned

    def work(self, kinds):
        drain(*kinds)
        index.catch_up()

    @property
    def hides_advert(self):
        return self.home in self.repeats and self.repeats[self.home].kind == "advert"

    def expected(self):
        stories = super().expected()
        if self.hides_advert:
            return [*stories, ("", ADVERT.split())]
        stories[-1][1].extend(ADVERT.split())
        return stories


def derived_data():
    """Return all of it that can be compared exactly, and then the stories' vectors."""
    stories = Story.objects.order_by("recording", "start")
    fields = (
        "recording",
        "start",
        "end",
        "title",
        "kind",
        "is_confirmed",
        "keywords",
        "names",
        "topic",
    )
    spots = Spot.objects.filter(repeat__is_confirmed=True).order_by("recording", "repeat")
    models = (trained_model(collection, "en") for collection in Collection.objects.all())
    index.catch_up()
    searcher = index.searcher()
    hits = searcher.search(tantivy.Query.all_query(), 100).hits
    indexed = [Content.of(searcher.doc(address)) for _, address in hits]
    assert sorted(one.story for one in indexed) == sorted(story.pk for story in stories)
    exact = {
        "stories": list(stories.values(*fields)),
        "spots": list(spots.values("recording", "repeat", "start", "end")),
        "voices": list(Speaker.objects.order_by("pk").values("name", "is_confirmed")),
        "models": [model and sorted(model.words.vocabulary) for model in models],
        "index": sorted((one.texts, one.starts, one.title) for one in indexed),
        "facets": facets(search()),
    }
    return exact, unpack_vectors(Embedding.objects.get(story=story).vector for story in stories)


def rebuild_from_nothing():
    for model in (Story, Derivation, TrainedModel, Job):
        model.objects.all().delete()
    Spot.objects.all().delete()
    Speaker.objects.filter(is_confirmed=False).update(name="")
    for recording in Recording.objects.all():
        redraw(locked(recording.pk), is_new_transcript=True)
    derived.sweep()
    drain()
    index.rebuild()


@pytest.fixture
def recordings(transcribed, collection):
    """The one to edit, and one in each collection. All have the advert and the same newsreader."""
    other = Collection.objects.create(name="Other", language="en")
    text = f"The ferry strike closed the port again today. {ADVERT} A comet will pass."
    every = [
        give_sound(transcribed("Soon replaced."), "monday-morning", ADVERT_AT),
        give_sound(transcribed(text), "monday-evening"),
        give_sound(transcribed(text, into=other), "tuesday-morning"),
    ]
    model = choose_speaker_encoder().name
    for one in every:
        AudioLabels.objects.create(
            recording=one, stretches=[], turns=[[0, 30, 1]], voice_model=model
        )
        one.speakers.create(number=1, voiceprint=pack_vector(np.full(256, 1 / 16)))
    derived.sweep()
    drain()
    return every


@pytest.mark.parametrize("examples", [3, pytest.param(40, marks=on_sqlite_only)])
@pytest.mark.slow
def test_edits_stand_and_derived_data_equals_a_rebuild(recordings, settings, tmp_path, examples):
    people = [User.objects.create_user(name) for name in ("anna", "jon")]

    # Shrinking would take many minutes.
    @hypothesis_settings(
        phases=[Phase.generate], max_examples=examples, suppress_health_check=list(HealthCheck)
    )
    @given(st.lists(EDITS | OTHER_STEPS, min_size=12, max_size=24))
    @transaction.atomic
    def check(steps):
        settings.INDEX_ROOT = Path(tempfile.mkdtemp(dir=tmp_path))
        recording, *others = map(fresh, recordings)
        archive = Archive(recording, people, others)
        for step in steps:
            archive.take(*step)
        if archive.is_binned:
            archive.bin_or_restore()
        drain()

        assert not Job.objects.filter(state=Job.State.FAILED).exists()
        assert archive.actual() == archive.expected()
        assert recording.stories.last().kind == ("advert" if archive.hides_advert else "story")
        assert recording.speakers.get().name == archive.voices.get(archive.home, "")

        kept_up, vectors = derived_data()
        rebuild_from_nothing()
        rebuilt, new_vectors = derived_data()
        assert kept_up == rebuilt
        # Padding in a batch moves a vector a little. One changed word moves it further.
        assert (vectors * new_vectors).sum(1).min() > 0.998
        transaction.set_rollback(True)

    check()
