"""Whether the names that Whisper gets wrong lead to their stories, among 10,000 others."""

import calendar
import json
import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise
from math import inf

from rapidfuzz.distance import Levenshtein

from benchmarks.archive import open_archive
from benchmarks.common import WHISPER, manifest, options, rows, run
from benchmarks.retrieval import BNSITE
from transcription.languages import get_language
from transcription.languages.base import bare_words
from transcription.lm.articles import read_lines
from transcription.runtime.cache import built_once, cache_path
from transcription.words import Word

# The rules were chosen on these, the first half of the radio news, and every second VOA story.
TUNED_ON = ("biden_town_hall_part6", "call-2", "call-4", "call-5")
OTHERS, WORDS, FIRST = 10_000, 200, 5


@dataclass(frozen=True)
class Name:
    text: str
    recording: str
    # The numbers of the recording's stories in which it is said.
    stories: frozenset[int]
    heard: str
    is_held_out: bool


def recordings(data):
    return manifest(data / "speech/voa-stories") + manifest(data / "speech/natural")


def name_runs(texts):
    """Yield the first and the end of each run of words with capitals, as names have."""
    is_common = get_language("en").is_common
    first = None
    for n, text in enumerate([*texts, ""]):
        opens = n == 0 or re.search(r"[.?!:][\"”]?$", texts[n - 1]) or text[:1] in '"“'
        word = re.match(r"[\"“(]?([A-Z][a-z]\w*)(?![\w'’-]*(?:n?['’]t|-old)\b)", text)
        is_name = word and not (opens and is_common(word[1].lower()))
        is_name = is_name and word[1] not in (*calendar.month_name, *calendar.day_name)
        if first is not None and not (is_name and texts[n - 1][-1].isalpha()):
            yield first, n
            first = None
        if is_name and first is None:
            first = n


def names_in(row, number, transcript):
    """Return each name of a reference, with the stories of the transcript in which it is said."""
    # The radio's clips are cut in mid-sentence, and a name must not run on into the next.
    text = " ".join(f"{clip['text']}," for clip in row["clips"]) if "clips" in row else row["text"]
    said, heard = text.split(), [word["text"] for word in transcript["words"]]
    starts = [story["first_word"] for story in transcript["stories"]]
    places = {}
    for step in Levenshtein.opcodes(*([tuple(bare_words(w)) for w in x] for x in (said, heard))):
        for n in range(step.src_start, step.src_end):
            places[n] = min(step.dest_start + n - step.src_start, step.dest_end, len(heard) - 1)
    stem, found = row["path"].stem, defaultdict(list)
    for first, end in name_runs(said):
        text = re.sub(r"['’]s?\b|[^\w -]", "", " ".join(said[first:end]))
        found[text].append((first, end))
    for text, runs in found.items():
        first, end = runs[0]
        is_tuned = {"radio": first < len(said) / 2}.get(
            stem, stem in TUNED_ON or (row["path"].suffix == ".mp3" and number % 2 == 0)
        )
        yield Name(
            text,
            stem,
            frozenset(bisect_right(starts, places[at]) - 1 for at, _ in runs),
            " ".join(heard[max(places[first] - 1, 0) : places[end - 1] + 2]),
            not is_tuned,
        )


def other_stories(data):
    """Return real text that names many other people and places."""
    texts = [
        s
        for name in ("voa-bulletins", "cnn-stories")
        for row in rows(data / f"stories/{name}.jsonl")
        for s in row["segments"]
    ]
    texts += [
        row["text"]
        for name in ("bbc", "wikinews")
        for row in rows(data / f"text/en-{name}.jsonl.gz")
    ]
    texts.append(" ".join(read_lines(data / "text/en-generic.txt.gz")))
    words = [text.split() for text in texts]
    stories = [own[at : at + WORDS] for own in words for at in range(0, len(own), WORDS)]
    return [story for story in stories if len(story) >= WORDS / 4][:OTHERS]


def transcripts(data):
    def build(folder):
        paths = [row["path"] for row in recordings(data)]
        run(
            *BNSITE,
            "transcribe",
            *paths,
            *f"--language en --model {WHISPER} --format json --output".split(),
            folder,
        )

    folder = built_once(cache_path("benchmarks", "misheard", WHISPER), build)
    return {path.stem: json.loads(path.read_text()) for path in folder.glob("*.json")}


def fill(data, heard):
    """Make the archive, with real vectors. A recording's title is its name in `heard`."""
    from bnsite.archive.models import Collection, Segmentation, Transcript
    from bnsite.archive.operations import publish
    from bnsite.archive.packing import pack_words
    from bnsite.jobs.models import Job
    from bnsite.workflows.derived import schedule
    from tests.support.jobs import drain

    collection = Collection.objects.create(name="News", language="en", audience="everyone")
    others = other_stories(data)
    stories = {f"other-{at}": others[at : at + 20] for at in range(0, len(others), 20)}
    for name, transcript in heard.items():
        edges = pairwise([*(story["first_word"] for story in transcript["stories"]), None])
        stories[name] = [[w["text"] for w in transcript["words"][a:b]] for a, b in edges]
    for name, own in stories.items():
        words = [Word(text, n, n + 0.9, 1) for n, text in enumerate(chain(*own))]
        starts = [(words[at].start, 0.9) for at in accumulate(map(len, own[:-1]), initial=0)]
        recording = collection.recordings.create(title=name)
        transcript = Transcript(
            recording=recording, words=pack_words(words), language="en", settings={}
        )
        publish(Segmentation(transcript=transcript, boundaries=starts))
    schedule(collection)
    drain(Job.Kind.EMBED)


def rank_of(name):
    """Return where a name's story is listed, and the exact matches. None if it was heard right."""
    from bnsite.archive.models import Recording
    from bnsite.search.results import Results
    from bnsite.search.scope import Scope, Search, among, filtered

    stories = list(Recording.objects.get(title=name.recording).stories.order_by("start"))
    own = {stories[number].pk for number in name.stories}
    results = Results(Search(name.text), Scope(None, patience=-1))
    if results.scope.count(filtered(results.query, among("story", own))):
        return None
    listed = [*results.page(), *results.sound_alike, *results.similar]
    return next((n for n, hit in enumerate(listed, 1) if hit.story.pk in own), inf), results.total


def main():
    chosen = options(__doc__, ["tuned-on", "held-out"])
    heard = transcripts(chosen.data)
    open_archive(f"misheard-{OTHERS}", lambda: fill(chosen.data, heard))
    names = [
        name
        for number, row in enumerate(recordings(chosen.data))
        for name in names_in(row, number, heard[row["path"].stem])
    ]
    for part in chosen.only:
        own = [name for name in names if name.is_held_out == (part == "held-out")]
        wrong = {name: found for name in own if (found := rank_of(name))}
        missed = {name: found for name, found in wrong.items() if found[0] > FIRST}
        print(
            f"{part}: {len(wrong) - len(missed)} of {len(wrong)} in the first {FIRST}. For "
            f"{sum(exact >= FIRST for _, exact in missed.values())} of the others, exact matches "
            "in other stories fill those places."
        )
        for name, (rank, exact) in missed.items() if part == "tuned-on" else ():
            print(f"  {name.text} ({name.heard}): {rank}, after {exact} exact")


if __name__ == "__main__":
    main()
