"""What each open page may be told of its jobs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db.models import Q
from django.utils import timezone

from bnsite.archive.models import Collection
from bnsite.jobs.models import Job

MOST_JOBS = 200
Rows = list[dict[str, Any]]


@dataclass(frozen=True)
class Scope:
    """The jobs of one collection, those of no collection, or all of them."""

    collection: int | None = None
    is_everything: bool = False


@dataclass(frozen=True, eq=False)
class Viewer:
    """One open page, and the login that opened it."""

    scope: Scope
    user: int
    session_key: str
    # It changes with the password.
    auth_hash: str


def read_progress(viewers: Sequence[Viewer]) -> dict[Viewer, Rows]:
    """Return the newest jobs for each viewer who may still watch, in a fixed number of queries."""
    allowed = _allowed(viewers)
    rows = _newest_jobs({viewer.scope for viewer in allowed})
    return {viewer: rows[viewer.scope] for viewer in allowed}


def _allowed(viewers: Sequence[Viewer]) -> list[Viewer]:
    sessions = Session.objects.filter(
        pk__in={viewer.session_key for viewer in viewers}, expire_date__gt=timezone.now()
    )
    logged_in = set(sessions.values_list("pk", flat=True))
    users = User.objects.filter(is_active=True, pk__in={viewer.user for viewer in viewers})
    user_by_login = {(user.pk, user.get_session_auth_hash()): user for user in users}
    ids = {pk for viewer in viewers if (pk := viewer.scope.collection)}
    watched = Collection.objects.filter(pk__in=ids)
    collections = {one.pk: one for one in watched.only("audience").prefetch_related("members")}

    def may_watch(viewer: Viewer) -> bool:
        user = user_by_login.get((viewer.user, viewer.auth_hash))
        if not user or viewer.session_key not in logged_in:
            return False
        if viewer.scope.collection is None:
            return user.is_staff
        collection = collections.get(viewer.scope.collection)
        return collection is not None and collection.is_visible_to(user)

    return list(filter(may_watch, viewers))


def _newest_jobs(scopes: set[Scope]) -> dict[Scope, Rows]:
    # Each scope has its own limit, so that a flood of jobs in one hides nothing in another.
    wanted = Q(pk__in=[])
    for scope in scopes:
        own = Q() if scope.is_everything else Q(collection=scope.collection)
        wanted |= Q(pk__in=Job.objects.filter(own).order_by("-changed").values("pk")[:MOST_JOBS])
    jobs = list(Job.objects.filter(wanted).order_by("-changed"))
    return {
        scope: [
            _row(job, scope)
            for job in jobs
            if scope.is_everything or job.collection_id == scope.collection
        ][:MOST_JOBS]
        for scope in scopes
    }


def _row(job: Job, scope: Scope) -> dict[str, Any]:
    follows_edits = job.not_before is not None and job.state != Job.State.FAILED
    return {
        "id": job.pk,
        "state": job.state,
        "status": job.status,
        "progress": job.progress,
        # A page is not drawn again to bring in a quiet job, which would soon be gone.
        "is_quiet": follows_edits and not scope.is_everything,
    }
