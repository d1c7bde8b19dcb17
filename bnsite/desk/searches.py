"""Keep searches, and tell what is new in them."""

import time
from dataclasses import asdict
from typing import Any
from urllib.parse import urlencode

import numpy as np
from django.core.exceptions import BadRequest
from django.db import transaction
from django.http import QueryDict

from bnsite.accounts.roles import Person
from bnsite.core.forms import cleaned
from bnsite.desk.models import SavedSearch
from bnsite.desk.sightings import SIGHTING, UNSEEN, first_found, matches_of
from bnsite.search.facets import filter_labels
from bnsite.search.forms import SearchForm
from bnsite.search.results import Results
from bnsite.search.scope import Scope

MOST_SEARCHES = 100


def save_search(user: Person, parameters: str, name: str = "") -> SavedSearch:
    form = SearchForm(QueryDict(parameters))
    cleaned(form)
    given: dict[str, Any] = {key: value for key, value in asdict(form.search).items() if value}
    own, parameters = SavedSearch.objects.filter(owner=user.pk), urlencode(given, doseq=True)
    if same := own.filter(parameters=parameters).first():
        return same
    if own.count() >= MOST_SEARCHES:
        raise BadRequest(
            f"You have {MOST_SEARCHES} saved searches, which is the limit. Remove one."
        )
    labels = (given.get(key) for key in ("q", "channel", "programme", "speaker", "topic"))
    name = name or ", ".join(filter(None, (*labels, *form.search.name))) or "Every story"
    _, sightings = matches_of(Results(form.search, Scope(user)))
    saved = SavedSearch(
        owner_id=user.pk,
        name=name[:200],
        parameters=parameters,
        sightings=sightings.tobytes(),
        seen=sightings["found"].max(initial=0),
    )
    saved.save()
    return saved


def results_of(saved: SavedSearch, scope: Scope) -> Results:
    """Raises BadRequest if the search cannot be answered, as when it has grown too broad."""
    form = SearchForm(QueryDict(saved.parameters))
    cleaned(form)
    return Results(form.search, scope)


def filters_of(saved: SavedSearch, scope: Scope) -> list[str]:
    """Return what sets it apart from a search for its words alone, as the search page puts it."""
    form = SearchForm(QueryDict(saved.parameters))
    if not form.is_valid():
        return []
    labels = [label for _, label in filter_labels(form.search, scope)]
    return [*labels, "With sound-alikes"] if form.search.sound_alikes else labels


def found_times(saved: SavedSearch, results: Results) -> dict[int, int]:
    """Return, by story id, when the search first found each match. Any new ones are found now."""
    ids, stories = matches_of(results)
    found = _known_times(saved, stories)
    if saved.sightings is None or (found == UNSEEN).any():
        with transaction.atomic():
            # A feed reader may be asking at this very moment.
            saved.refresh_from_db(from_queryset=SavedSearch.objects.select_for_update())
            found = _note_new(saved, stories)
    return dict(zip(ids.tolist(), found.tolist(), strict=True))


def count_new(saved: SavedSearch, scope: Scope) -> int | None:
    """Return None if the search cannot be answered."""
    try:
        times = found_times(saved, results_of(saved, scope))
    except BadRequest:
        return None
    return sum(found > saved.seen for found in times.values())


def mark_seen(saved: SavedSearch, scope: Scope) -> None:
    latest = max(found_times(saved, results_of(saved, scope)).values(), default=0)
    SavedSearch.objects.filter(pk=saved.pk, seen__lt=latest).update(seen=latest)


def found_since(user: Person, pk: int | None, moment: int | None, results: Results) -> set[int]:
    """Return the ids of those of these results that a user's saved search found after a moment."""
    saved = pk and SavedSearch.objects.filter(pk=pk, owner=user.pk).first()
    if not saved or moment is None:
        return set()
    ids, stories = matches_of(results)
    return set(ids[_known_times(saved, stories) > moment].tolist())


def _known_times(saved: SavedSearch, stories: np.ndarray) -> np.ndarray:
    return first_found(stories, np.frombuffer(saved.sightings or b"", SIGHTING))


def _note_new(saved: SavedSearch, stories: np.ndarray) -> np.ndarray:
    new = stories[_known_times(saved, stories) == UNSEEN]
    if saved.sightings is not None:
        new["found"] = max(time.time_ns() // 1000, saved.seen + 1)
    saved.sightings = bytes(saved.sightings or b"") + new.tobytes()
    saved.save(update_fields=["sightings"])
    return _known_times(saved, stories)
