"""What a file's name says of its air date, channel and programme."""

import re
from functools import lru_cache
from pathlib import PurePosixPath

PARTS = ("channel", "programme", "title", "date", "time")
_YEAR, _GAP = r"(?:19|20)\d\d", r"[-_. /]"
_MONTH = r"[^\W\d_]{3,10}"
_DATES = [
    rf"(?P<a>{_YEAR})(?P<gap>{_GAP}?)(?P<b>[01]\d)(?P=gap)(?P<c>[0-3]\d)",
    rf"(?P<a>{_YEAR})(?P<gap>{_GAP})(?P<b>\d\d?)(?P=gap)(?P<c>\d\d?)",
    rf"(?P<a>\d\d?)(?P<gap>[-_. ])(?P<b>\d\d?)(?P=gap)(?P<c>{_YEAR})",
    rf"(?P<a>[0-3]\d)(?P<b>[0-3]\d)(?P<c>{_YEAR})",
    rf"(?P<a>\d\d?)(?:st|nd|rd|th|\.)?{_GAP}?(?P<b>{_MONTH}),?{_GAP}?(?P<c>{_YEAR})",
    rf"(?<![^\W\d_])(?P<a>{_MONTH}){_GAP}(?P<b>\d\d?)(?:st|nd|rd|th)?,?{_GAP}(?P<c>{_YEAR})",
]
# Four bare digits may be a serial number, so they count only on the five minutes.
_TIME = (
    r"(?:(?:[-_ T]{1,3}|(?<=\d{8}))(?P<hour>[01]\d|2[0-3])"
    r"(?:[-_.:h](?=\d\d(?!\d))|(?=\d[05](?!\d)|\d{4}(?!\d)))(?P<minute>[0-5]\d)"
    r"(?:[-_.:]?(?P<second>[0-5]\d))?(?P<zone>Z|[_ ]?UTC|[+-]\d{4})?)?(?!\d)"
)


def dates_in(name: str) -> list[str]:
    """Return what may be dates in a path, with any times, as `read_airing` takes them.

    The folders are read only if the file's own name has none.
    """
    path = PurePosixPath(name)
    for text in (path.stem, str(path.with_name(path.stem))):
        found = [
            _written(m) for form in _DATES for m in re.finditer(rf"(?<!\d){form}{_TIME}", text)
        ]
        if found:
            return list(dict.fromkeys(found))
    return []


def parts_by(pattern: str, name: str) -> dict[str, str]:
    """Return the parts of a name that a pattern picks out, or none if it does not fit.

    A pattern with slashes takes in that many folders.
    """
    path = PurePosixPath(name)
    text = "/".join([*path.parts[:-1], path.stem][-1 - pattern.count("/") :])
    match = compiled_pattern(pattern).fullmatch(text[-255:])
    return (
        {part: value.replace("_", " ").strip() for part, value in match.groupdict().items()}
        if match
        else {}
    )


@lru_cache(8)
def compiled_pattern(pattern: str) -> re.Pattern[str]:
    """Compile a pattern of file names. Raises ValueError, with a message for the user."""
    pieces = re.split(r"\{(\w*)\}|\*", pattern)
    names = [name for name in pieces[1::2] if name is not None]
    if set(names) - set(PARTS) or len(set(names)) < len(names) or not 0 < len(pieces) // 2 <= 6:
        listed = ", ".join(f"{{{part}}}" for part in PARTS)
        raise ValueError(
            f"Use each of {listed} at most once, and * for a part to skip: six in all."
        )
    shapes = {
        "date": rf"\d{{6,8}}|\w{{1,10}}{_GAP}\w{{1,10}}{_GAP}\d{{1,4}}",
        "time": r"\d\d?[-_.:h]?\d\d(?:[-_.:]?\d\d)?",
    }
    built = []
    for n, piece in enumerate(pieces):
        if n % 2 == 0:
            built.append(re.escape(piece))
        else:
            # Never past the mark that follows, or a long name could take minutes to refuse.
            stop = re.escape(pieces[n + 1][:1])
            shape = shapes.get(piece, f"[^/{stop}]+")
            built.append(f"(?P<{piece}>{shape})" if piece else f"(?:{shape})?")
    if not all(pieces[2:-1:2]) and not {"date", "time"} <= set(names):
        raise ValueError("Put a mark, such as _, between the parts.")
    return re.compile("".join(built), re.IGNORECASE)


def _written(match: re.Match[str]) -> str:
    date = (" " if not (match["a"] + match["b"]).isdecimal() else "-").join(
        match.group("a", "b", "c")
    )
    if not match["hour"]:
        return date
    zone = (match["zone"] or "").replace("_", " ")
    return f"{date} {match['hour']}:{match['minute']}:{match['second'] or '00'}{zone}"
