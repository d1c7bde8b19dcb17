"""Why an edit was not saved."""

from typing import Any


class EditError(Exception):
    """The edit cannot be made. The message is for the user."""


class StoryGoneError(EditError):
    """The story has been split, merged or moved since the person saw it."""


class ConflictError(EditError):
    """Someone changed the same thing meanwhile.

    `details` holds how it reads `now`, and whatever else is needed to save over it knowingly.
    """

    def __init__(self, message: str, **details: Any) -> None:
        super().__init__(message)
        self.details = details
