"""Random sequences of edits and rescoring."""

from itertools import pairwise

import pytest
from django.contrib.auth.models import User
from django.db import transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.support.editing import fresh
from tests.support.services import on_sqlite_only
from tests.support.two_editors import EDITS, Newsroom


@pytest.mark.parametrize(
    "examples", [8, pytest.param(150, marks=[pytest.mark.slow, on_sqlite_only])]
)
def test_each_edit_that_is_not_undone_still_stands(transcribed, examples):
    people = [User.objects.create_user(name) for name in ("anna", "jon")]
    recording = transcribed("Soon replaced.")

    # Shrinking would take many minutes.
    @settings(phases=[Phase.generate], max_examples=examples, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))  # fmt: skip
    @given(st.lists(EDITS, min_size=4, max_size=14))
    @transaction.atomic
    def check(steps):
        newsroom = Newsroom(recording, people)
        for name, *arguments in steps:
            getattr(newsroom, name)(*arguments)

            assert newsroom.actual() == newsroom.expected(), steps
            words = fresh(recording).words
            assert all(a.start + 0.05 < a.end <= b.start for a, b in pairwise(words))
        transaction.set_rollback(True)

    check()
