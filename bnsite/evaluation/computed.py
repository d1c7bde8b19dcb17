from collections.abc import Callable
from importlib.metadata import version

from bnsite.archive.models import Recording
from bnsite.core.digests import digest_of
from bnsite.evaluation.models import Computed


def computed(
    recording: Recording, inputs: object, make: Callable[[], tuple[bytes, float | None]]
) -> Computed:
    """What `make` gave for these inputs before, or gives now: a value and the seconds it took."""
    key = digest_of((version("bnsite"), inputs))
    if not (row := Computed.objects.filter(recording=recording, key=key).first()):
        value, seconds = make()
        row = Computed(recording=recording, key=key, value=value, seconds=seconds)
        Computed.objects.bulk_create([row], ignore_conflicts=True)
    return row
