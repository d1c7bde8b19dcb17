import random

import pytest

from transcription.scoring.estimate import Estimator
from transcription.words import Origin, Stretch, Word

WHISPER = Estimator("en", "openai/whisper-base.en", "greedy")


def words_at(*confidences, **fields):
    return [Word("word", n, n + 1, own, **fields) for n, own in enumerate(confidences)]


@pytest.mark.parametrize("seed", range(20))
def test_more_doubt_or_a_gap_never_lowers_it_and_a_check_never_raises_it(seed):
    rng = random.Random(seed)
    words = words_at(*(rng.random() ** 0.2 for _ in range(rng.randint(1, 60))))
    rate, at = WHISPER(words).rate, min(range(len(words)), key=lambda n: words[n].confidence)

    def changed(**fields):
        return WHISPER([*words[:at], words[at]._replace(**fields), *words[at + 1 :]]).rate

    assert 0 <= rate <= 1
    assert changed(confidence=0) >= rate
    assert changed(confidence=1, origin=Origin.CORRECTED) <= rate
    assert WHISPER(words, [Stretch(70, 72)]).rate >= rate


def test_doubts_count_for_more_together_than_apart():
    together, apart = [0.5] * 5 + [1] * 95, ([0.5] + [1] * 19) * 5

    assert WHISPER(words_at(*together)).rate > WHISPER(words_at(*apart)).rate


def test_the_same_doubts_count_for_less_once_a_language_model_has_mended_some():
    words = words_at(*[0.5, 1, 0.9, 1] * 10)

    assert Estimator("en", WHISPER.model, "trigram-oov")(words).rate < WHISPER(words).rate


def test_fast_speech_has_errors_that_no_doubt_shows_even_between_long_pauses():
    slow = words_at(*[1] * 40)
    fast = [Word("word", n / 4 + n // 20 * 9, (n + 1) / 4 + n // 20 * 9, 1) for n in range(40)]

    assert WHISPER(slow).rate == 0
    assert WHISPER(fast).rate > 0.05


@pytest.mark.parametrize("origin", [Origin.SCRIPT, Origin.CORRECTED])
def test_people_s_words_are_not_the_recogniser_s_doubt(origin):
    assert WHISPER(words_at(0.1, 0.2, origin=origin)).rate == 0


def test_speech_without_words_is_all_wrong_and_silence_has_no_rate():
    assert WHISPER([], [Stretch(0, 4)]).rate == 1
    assert WHISPER([]) is None
    assert Estimator("en", "", "captions")(words_at(1)) is None


def test_it_is_rough_wherever_it_was_not_measured():
    words = words_at(0.9, 0.8, 0.9)
    nemo = {"start": 0, "end": 2, "model": "nvidia/parakeet-tdt-0.6b-v2", "system": "greedy"}

    assert not WHISPER(words).is_rough
    assert WHISPER(words_at(0.9, language="es")).is_rough
    assert Estimator("et", WHISPER.model, "greedy")(words).is_rough
    assert Estimator("en", "openai/whisper-large-v3-turbo", "greedy")(words).is_rough
    assert Estimator("en", WHISPER.model, "rover")(words).is_rough
    assert Estimator("en", WHISPER.model, "greedy", [nemo])(words).is_rough
