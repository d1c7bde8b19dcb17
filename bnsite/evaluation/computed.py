"""A cache, in the database, of what a comparison works out for one recording."""

from collections.abc import Callable
from importlib.metadata import version

from bnsite.archive.models import Recording
from bnsite.core.digests import digest_of
from bnsite.evaluation.models import Computed


def computed(
    recording: Recording, inputs: object, make: Callable[[], tuple[bytes, float | None]]
) -> Computed:
    """Return the stored result for these inputs, or call `make` and store it.

    `make` returns a value and the seconds that it took.
    """
    key = digest_of((version("bnsite"), inputs))
    if not (row := Computed.objects.filter(recording=recording, key=key).first()):
        value, seconds = make()
        row = Computed(recording=recording, key=key, value=value, seconds=seconds)
        Computed.objects.bulk_create([row], ignore_conflicts=True)
    return row
