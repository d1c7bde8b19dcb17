"""Turn a file's bytes into lines of text. Every reader of people's files gets its text here."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from transcription.errors import InputError, TextError

# Characters in a file that is read whole: about twenty-four hours of `transcribe` output.
LARGEST = 25 * 10**6
BLOCK = 2**18
WINDOWS = "cp1252"
# A few accents cannot tell one code page from another, so there is only one to choose.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", WINDOWS)
_UNDECODED = re.compile("[\udc80-\udcff]")


@dataclass
class Budget:
    """How many characters a file may hold. A few kilobytes of gzip can hold gigabytes."""

    name: str
    most: int
    spent: int = 0

    def spend(self, characters: int) -> None:
        """Count more characters, and raise TextError once there are too many."""
        self.spent += characters
        if self.spent > self.most:
            raise TextError(f"{self.name} holds more than {self.most // 10**6:,} MB of text.")


def text_lines(path: Path) -> list[str]:
    """Return all the lines of a file. Raises InputError."""
    try:
        return list(stream_lines(path, "the file", LARGEST))
    except TextError as error:
        raise InputError(str(error).rstrip(".")) from error


def stream_lines(path: Path, name: str, most: int) -> Iterator[str]:
    """Yield the lines of a file of at most `most` characters. Raises TextError."""
    try:
        with path.open("rb") as file:
            yield from decoded_lines(file, name, Budget(name, most))
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or "it is damaged"
        raise TextError(f"{name} cannot be read ({cause}).") from error


def decoded_lines(file: IO[bytes], name: str, budget: Budget) -> Iterator[str]:
    """Yield the lines of an open file, gzipped or not, with every line ending as "\\n"."""
    file.seek(0)
    is_gzip = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    number = 1
    unfinished: list[str] = []
    for text, encoding in _decoded_blocks(gzip.GzipFile(fileobj=file) if is_gzip else file, name):
        text = newlines.decode(text)
        budget.spend(len(text))
        *lines, rest = text.split("\n")
        if _is_garbled(text, encoding):
            number += next(
                (n for n, one in enumerate(lines) if _is_garbled(one, encoding)), len(lines)
            )
            raise _not_text(name, f" at line {number}")
        number += len(lines)
        if lines:
            lines[0], unfinished = "".join([*unfinished, lines[0]]), []
        unfinished.append(rest)
        # Files that were joined keep their byte order marks.
        yield from (line.removeprefix("\ufeff") + "\n" for line in lines)
    if last := "".join(unfinished) + newlines.decode("", final=True):
        yield last.removeprefix("\ufeff")


def _decoded_blocks(file: IO[bytes] | gzip.GzipFile, name: str) -> Iterator[tuple[str, str]]:
    """Yield each block's text and its encoding."""
    # ASCII fits every encoding, so the choice waits for the first other byte, however late.
    while (block := file.read(BLOCK)).isascii() and b"\0" not in block:
        if not block:
            return
        yield block.decode("ascii"), "ascii"

    import chardet

    # That byte may be the block's last, and only half of a character.
    block += file.read(BLOCK)
    found = chardet.detect(block, include_encodings=ENCODINGS, max_bytes=len(block))["encoding"]
    if not found:
        raise _not_text(name)
    encoding = codecs.lookup(found).name
    # Bad bytes become surrogates, so that the line that has them can be named.
    decoder = codecs.getincrementaldecoder(encoding)("surrogateescape")
    try:
        while block:
            yield decoder.decode(block), encoding
            block = file.read(BLOCK)
        yield decoder.decode(b"", final=True), encoding
    except UnicodeError as error:
        raise _not_text(name) from error


def _is_garbled(text: str, encoding: str) -> bool:
    if "\0" in text or (not text.isascii() and _UNDECODED.search(text)):
        return True
    if encoding != WINDOWS or text.isascii():
        return False
    from ftfy.badness import is_bad

    # Nearly any bytes decode as Windows-1252: Cyrillic does, and so does UTF-8 with one bad byte.
    return is_bad(text)


def _not_text(name: str, place: str = "") -> TextError:
    return TextError(
        f"{name} is not text in UTF-8, UTF-16 or Windows-1252{place}, or mixes them; "
        f"save it as plain text in UTF-8 and try again."
    )
