"""What a stretch of a programme is. Only a story is news."""

from enum import StrEnum


class Kind(StrEnum):
    STORY = "story"
    TEASER = "teaser"
    ADVERT = "advert"
    IDENT = "ident"
    SIGN_OFF = "sign-off"
