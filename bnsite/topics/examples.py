"""Read texts whose topics are known, from JSON Lines or a spreadsheet."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePath

from bnsite.core.json_lines import Row, rows_in
from bnsite.core.labels import usual_spellings
from transcription.errors import InputError, TextError
from transcription.formats.tables import WORKBOOKS, read_table
from transcription.formats.text import LARGEST

HEADINGS = {
    "text": ("text", "body", "content", "article"),
    "topic": ("topic", "label", "category", "section"),
    "title": ("title", "headline"),
}
MOST_TOPICS, FEWEST_EXAMPLES = 100, 5


def read_examples(path: Path, name: str) -> tuple[list[str], list[str]]:
    """Read a file of examples, and return their texts and their topics. Raises TextError."""
    texts, typed = [], []
    for row in _rows(path, name):
        # The first of each field's names that the row has.
        text, topic, title = (
            next((way for way in ways if way in row.fields), field)
            for field, ways in HEADINGS.items()
        )
        texts.append(f"{row.string(title)}\n{row.string(text, required=True)}")
        typed.append(" ".join(row.string(topic, 100, required=True).replace('"', " ").split()))
    topics = list(map(usual_spellings(typed).__getitem__, typed))
    counts = Counter(topics)
    if not 2 <= len(counts) <= MOST_TOPICS:
        raise TextError(f"{name} must have from 2 to {MOST_TOPICS} topics, and has {len(counts)}.")
    rarest, count = counts.most_common()[-1]
    if count < FEWEST_EXAMPLES:
        raise TextError(f"Each topic needs {FEWEST_EXAMPLES} examples, and “{rarest}” has {count}.")
    return texts, topics


def _rows(path: Path, name: str) -> Iterator[Row]:
    if PurePath(name).suffix.lower() not in (".csv", ".tsv", *WORKBOOKS):
        yield from rows_in(path, name, LARGEST)
        return
    try:
        table = read_table(path, HEADINGS, name)
    except InputError as error:
        raise TextError(f"{name}: {error}.") from error
    if not table:
        raise TextError(f"{name} needs a column headed Text and one headed Topic.")
    yield from (Row(f"Line {number} of {name}", cells) for number, cells in table.rows)
