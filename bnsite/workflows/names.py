"""What an admin says of a name holds in every recording of the collection."""

from collections.abc import Sequence

from bnsite.accounts.roles import Person
from bnsite.archive.models import Collection
from bnsite.names import decisions
from bnsite.names.models import Decision
from bnsite.workflows.derived import schedule


def decide(collection: Collection, author: Person, spellings: Sequence[str], name: str) -> Decision:
    """Mend these spellings to a name or, if it is blank, dismiss them. Raises TextError."""
    decision = decisions.decide(collection, author, spellings, name)
    schedule(collection)
    return decision


def undo(decision: Decision) -> None:
    decisions.undo(decision)
    schedule(decision.collection)
