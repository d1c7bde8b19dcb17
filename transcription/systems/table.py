"""Every system, by the name that `--system` takes."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from transcription.words import Hypothesis

if TYPE_CHECKING:
    from transcription.systems.evidence import Evidence


@dataclass(frozen=True)
class System:
    # Named rather than imported, so that listing the systems loads none of them.
    function: str
    summary: str
    needs: tuple[str, ...] = ()

    def __call__(self, evidence: Evidence) -> list[Hypothesis]:
        """Return one hypothesis for each output, on its chunk's clock."""
        run: Callable[[Evidence], list[Hypothesis]]
        run = resolve_name(f"transcription.systems.{self.function}")
        return run(evidence)


BOTH = ("generic", "domain")
SYSTEMS = {
    "greedy": System("single:greedy", "the acoustic model alone"),
    "generic": System("single:generic", "search with the generic model", ("generic",)),
    "domain": System("single:domain", "search with the domain model", ("domain",)),
    "interpolated": System("single:interpolated", "search with a mixture of the two", BOTH),
    "rover": System("rover:rover_of_searches", "both searches vote word by word", BOTH),
    "time-rescoring": System("time_rescoring:time_rescoring", "the best path through both", BOTH),
    "trigram-oov": System("trigram_oov:trigram_oov", "settle by phrase, then repair by sound"),
    "consensus": System("consensus:consensus", "the fewest expected errors over both", BOTH),
    "topic": System("topic:topic", "trigram-oov again, with related articles", ("domain",)),
}
