"""Remember that a model did not load, so that not every command waits for the hub again."""

import json
import time
from dataclasses import asdict, dataclass

from transcription.errors import ModelError
from transcription.runtime.cache import cache_path
from transcription.runtime.hub import RefusalError
from transcription.words import Seconds

SHORTEST_WAIT: Seconds = 60
LONGEST_WAIT: Seconds = 24 * 3600


@dataclass(frozen=True)
class Failure:
    reason: str
    # Both are seconds since the epoch.
    since: float
    next_try: float

    def outlook(self) -> str:
        """Return a sentence that says when the model is tried again."""
        minutes = max(1, round((self.next_try - time.time()) / 60))
        wait = f"{minutes} min" if minutes < 120 else f"{minutes / 60:.0f} h"
        return f"It is tried again in {wait}, or at once if it is named."


def note_failure(model: str, error: ModelError) -> Failure:
    """Record that a model did not load, and when to try it again.

    A refusal stands for a day. Any other fault may pass, so its wait grows with its age.
    """
    now, earlier = time.time(), _read(model)
    since = earlier.since if earlier else now
    wait = min(max((now - since) / 4, SHORTEST_WAIT), LONGEST_WAIT)
    is_refusal = isinstance(error, RefusalError)
    failure = Failure(str(error), since, now + (LONGEST_WAIT if is_refusal else wait))
    path = cache_path("failures", model)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(asdict(failure)))
    return failure


def recent_failure(model: str) -> Failure | None:
    """Return the model's last failure, unless it is time to try again."""
    failure = _read(model)
    return failure if failure and time.time() < failure.next_try else None


def forget_failure(model: str) -> None:
    cache_path("failures", model).unlink(missing_ok=True)


def _read(model: str) -> Failure | None:
    try:
        return Failure(**json.loads(cache_path("failures", model).read_text()))
    except OSError, ValueError:  # There is none, or it is half written or of an older form.
        return None
