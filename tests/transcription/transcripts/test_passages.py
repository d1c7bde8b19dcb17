from hypothesis import given
from hypothesis import strategies as st

from transcription.transcripts.passages import passages
from transcription.words import Stretch, Word


@given(st.lists(st.tuples(st.sampled_from(["", "es", "gap"]), st.sampled_from("AB"))))
def test_passages_hold_each_word_and_gap_once_and_in_order(items):
    words = [Word("a", n, n + 1, 1, language=c) for n, (c, _) in enumerate(items) if c != "gap"]
    gaps = [Stretch(n, n + 1) for n, (code, _) in enumerate(items) if code == "gap"]

    found = passages(words, [name for code, name in items if code != "gap"], gaps)

    starts = [item.start for one in found for item in one.words or [one.gap]]
    assert starts == list(range(len(items)))
    assert all(items[w.start] == (one.language, one.speaker) for one in found for w in one.words)
