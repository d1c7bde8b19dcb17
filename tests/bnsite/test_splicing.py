"""Two models' words for the same speech, joined at random stories' edges."""

import random
from itertools import pairwise
from types import SimpleNamespace

import pytest

from bnsite.archive.models import Retranscription, Transcript
from bnsite.archive.packing import pack_words
from bnsite.archive.splicing import splice
from bnsite.workflows.best_quality import edges_of
from tests.support.media import script
from transcription.words import Origin, Stretch, Word, in_strict_order, text_of, within

SAID = script("monday-morning").split()[:90]


def best_of(words, start, end, cut_start=None, cut_end=None, **fields):
    cuts = {"cut_start": start if cut_start is None else cut_start, "cut_end": cut_end or end}
    fields = {"model": "best", "language": "en", "settings": {"revision": ""}} | cuts | fields
    return Retranscription(words=pack_words(words), start=start, end=end, **fields)


def timed(text, start=0, origin=Origin.RECOGNISED):
    return [Word(w, n, n + 0.9, 0.9, origin) for n, w in enumerate(text.split(), start)]


@pytest.mark.parametrize("seed", range(60))
def test_no_word_is_lost_or_doubled_however_the_models_time_them(seed):
    rng, time, true = random.Random(seed), 1.0, []
    for text in SAID:
        true.append(Word(text, time, time := time + rng.uniform(0.12, 0.5), 0.9))
        time += rng.choice([0] * 8 + [0.2, 0.9])

    def heard(words, write):
        late = rng.uniform(-0.15, 0.15)
        return in_strict_order(
            [Word(write(w.text), w.start + late, w.end + late, 1) for w in words]
        )

    words, transcript = heard(true, str.lower), Transcript()
    first, middle, last = (rng.randrange(n, n + 20) for n in (0, 30, 60))
    for a, b in rng.sample([(first, middle), (middle, last)], 2):
        recording = SimpleNamespace(words=words, gaps=[], duration=time + 1)
        edges = edges_of(recording, Stretch(words[a].start, words[b - 1].end))
        audible = true[within(true, edges["cut_start"], edges["cut_end"])]
        before = words
        words, _ = splice(transcript, words, best_of(heard(audible, str.upper), **edges))

        assert words[:a] + words[b:] == before[:a] + before[b:]
        assert words[a].start == before[a].start

    expected = [w.upper() if first <= n < last else w.lower() for n, w in enumerate(SAID)]
    assert [word.text for word in words] == expected
    assert all(a.start < a.end <= b.start for a, b in pairwise(words))


def test_gaps_languages_and_alternatives_are_taken_over_inside_the_stretch_only():
    transcript = Transcript(
        gaps=[[1, 2, ""], [4, 6, ""]], foreign=[[8, 12, "es"]], alternatives=[[0, "a"], [5, "b"]]
    )
    best = best_of(timed("now heard", 4), 3, 10, foreign=[[6, 7, "et"]], alternatives=[[4, "c"]])

    splice(transcript, timed("one"), best)

    assert transcript.gaps == [Stretch(1, 2)]
    assert transcript.foreign == [Stretch(6, 7, "et"), Stretch(10, 12, "es")]
    assert transcript.alternatives == [(0, "a"), (4, "c")]


def test_earlier_words_stay_where_the_best_model_has_a_gap():
    best = best_of(timed("One two"), 0, 4, gaps=[[2, 4, "es"]])

    words, _ = splice(Transcript(), timed("won too tres cuatro"), best)

    assert text_of(words) == "One two tres cuatro"


def test_a_script_keeps_its_words_and_only_the_ad_lib_changes():
    read = timed("Minister Okonsky resigned on Monday.", origin=Origin.SCRIPT)
    best = best_of(timed("Minister Oconski resigned on Monday. What a day that was."), 0, 10)

    words, _ = splice(Transcript(), read + timed("Water they that wars.", 5), best)

    assert text_of(words) == "Minister Okonsky resigned on Monday. What a day that was."


def test_a_later_stretch_takes_its_part_of_an_earlier_one_s_credit():
    transcript = Transcript(model="fast", system="greedy")
    words, _ = splice(transcript, timed("a b c d"), best_of(timed("a b c"), 0, 3))

    splice(transcript, words, best_of(timed("c d", 2), 2, 4, model="newer"))

    credits = [(one["start"], one["end"], one["model"]) for one in transcript.retranscribed]
    assert credits == [(0, 2, "best"), (2, 4, "newer")]
    assert str(transcript) == "fast, greedy, and in part best, and in part newer"
