from collections.abc import Callable

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from bnsite.jobs import queue
from bnsite.upkeep import checks


@login_not_required
@never_cache
@require_safe
def health(request: HttpRequest) -> JsonResponse:
    """Tell a monitor which parts work, and name nothing else.

    Without a broker or a worker, search still works.
    """
    parts = {
        "database": _passes(checks.database),
        "disk": _passes(checks.disk),
        "broker": _passes(checks.broker),
        "worker": _passes(queue.live_workers().exists),
    }
    status = "ok" if all(parts.values()) else "degraded" if parts["database"] else "down"
    return JsonResponse({"status": status, **parts}, status=200 if parts["database"] else 503)


def _passes(check: Callable[[], object]) -> bool:
    try:
        return bool(check())
    except Exception:  # Each driver raises its own.
        return False
