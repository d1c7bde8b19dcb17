"""A quotation is exact: in its words, its speakers and its sound."""

import re

import numpy as np
import pytest
from django.core.files import File

from bnsite.archive.media.pauses import cut_points
from bnsite.archive.models import AudioLabels, Recording, Speaker, Transcript
from bnsite.archive.packing import pack_words
from bnsite.archive.quotations import quote
from bnsite.archive.templatetags.archive import timed_spans
from tests.support import media
from tests.support.responses import body
from transcription.audio import RATE
from transcription.words import Word

STEP = 0.05


def sound_of(drawing, hiss=0.001):
    """Each character is 50 ms: # is loud, - is soft and a space is quiet."""
    gains = [{"#": 0.2, "-": 0.02, " ": hiss}[one] for one in drawing]
    gains = np.repeat(gains, round(STEP * RATE))
    return (gains * np.random.default_rng(0).standard_normal(len(gains))).astype(np.float32)


def words_of(drawing):
    """Each run of one letter is a word."""
    runs = re.finditer(r"(\w)\1*", drawing)
    return [Word(run[1], run.start() * STEP, run.end() * STEP, 1) for run in runs]


def cut_of_b(sound, times, **options):
    samples = sound_of(sound, **options)

    def read(start, end):
        return [samples[round(start * RATE) : round(end * RATE)]]

    return cut_points(read, words_of(times), slice(1, 2))


SOUND = "########   ############   ##########"
TIMES = {
    "exact": "aaaaaaaa   bbbbbbbbbbbb   cccccccccc",
    "late": "aaaaaaaaaaaaaabbbbbbbbbbbbbbbccccccc",
    "early": "aaaaaabbbbbbbbbbbbbbcccccccccccccccc",
    "too short": "aaaaaaaa      bbbbbb      cccccccccc",
}


@pytest.mark.parametrize("hiss", [0, 0.001, 0.02])
@pytest.mark.parametrize("times", TIMES)
def test_cuts_fall_in_the_pauses_though_the_word_times_do_not(times, hiss):
    cut = cut_of_b(SOUND, TIMES[times], hiss=hiss)

    assert 8 * STEP < cut.start < 11 * STEP
    assert 23 * STEP < cut.end < 26 * STEP


def test_little_of_a_long_pause_is_kept():
    cut = cut_of_b(
        "####                ########                ####",
        "aaaa                bbbbbbbb                cccc",
    )

    assert cut.start == pytest.approx(20 * STEP - 0.2, abs=0.06)
    assert cut.end == pytest.approx(28 * STEP + 0.2, abs=0.06)


def test_a_word_keeps_its_soft_ending_and_the_silence_inside_it():
    cut = cut_of_b(
        "####      ####### ---        ####",
        "aaaa      bbbbbbb            cccc",
    )

    assert cut.end >= 21 * STEP


def test_words_beyond_the_end_of_the_sound_are_cut_by_their_times():
    cut = cut_of_b("##", "aaaa                bbbbbbbb                cccc")

    assert cut.start < 20 * STEP
    assert cut.end > 28 * STEP


@pytest.fixture
def quoted(journalist):
    def ask(recording, start=0, end=100):
        asked = {"start": start, "end": end}
        return journalist.get(f"{recording.get_absolute_url()}quotation/", asked).json()

    return ask


@pytest.fixture
def hurried(transcribed, tmp_path):
    """Three words with 150 ms between them, which the recogniser timed late."""
    recording = transcribed("a b c")
    with media.write(tmp_path / "a.wav", sound_of(SOUND), "pcm_s16le").open("rb") as file:
        recording.original.save("a.wav", File(file), save=False)
    Recording.objects.update(original=recording.original.name)
    Transcript.objects.update(words=pack_words(words_of(TIMES["late"])))
    return recording


def test_a_clip_holds_all_of_its_words_and_none_of_their_neighbours(journalist, hurried, tmp_path):
    clip = journalist.get(f"{hurried.get_absolute_url()}clip/?start=0.7&end=1.45&format=wav")

    (tmp_path / "clip.wav").write_bytes(body(clip))
    loud = np.flatnonzero(np.abs(media.samples_of(tmp_path / "clip.wav")) > 0.05)
    assert (loud[-1] - loud[0]) / RATE == pytest.approx(12 * STEP, abs=0.01)


def test_a_quotation_tells_where_its_clip_is_cut(quoted, hurried):
    quotation = quoted(hurried, 0.7, 1.45)

    assert 8 * STEP < quotation["clip_start"] < 11 * STEP
    assert 23 * STEP < quotation["clip_end"] < 26 * STEP


def test_words_are_quoted_though_their_sound_is_missing(quoted, hurried):
    hurried.original.storage.delete(hurried.original.name)

    assert quoted(hurried, 0.7, 1.45)["text"] == "b"


@pytest.fixture
def interview(transcribed):
    """The first voice speaks until 3 s, the second until 6 s, and then the first again."""
    recording = transcribed("Will you resign? I will not. Thank you, minister.")
    turns = [(0, 2.9, 1), (3, 5.9, 2), (6, 8.9, 1)]
    AudioLabels.objects.create(recording=recording, stretches=[], turns=turns)
    for number in (1, 2):
        Speaker.objects.create(recording=recording, number=number)
    return recording


def name(number, text, is_confirmed=True):
    Speaker.objects.filter(number=number).update(name=text, is_confirmed=is_confirmed)


def said(quotation):
    return quotation["citation"].splitlines()[:-2]


def test_a_quotation_names_its_speaker(quoted, interview):
    name(2, "Helena Brask")

    assert said(quoted(interview, 3, 5.9)) == ["Helena Brask: “I will not.”"]


def test_a_suggested_name_is_given_as_a_guess(quoted, interview):
    name(2, "Helena Brask", is_confirmed=False)

    quotation = quoted(interview, 3, 5.9)

    assert said(quotation) == ["Helena Brask (suggested): “I will not.”"]
    assert (
        "A suggested name is a machine’s guess, from the voice or from what is said."
        in quotation["citation"]
    )
    assert quotation["turns"][0]["is_suggested"]


def test_a_voice_without_a_name_is_called_unnamed(quoted, interview):
    assert said(quoted(interview, 3, 5.9)) == ["Unnamed speaker: “I will not.”"]


def test_two_speakers_never_share_a_pair_of_marks(quoted, interview):
    assert said(quoted(interview)) == [
        "Unnamed speaker 1: “Will you resign?”",
        "Unnamed speaker 2: “I will not.”",
        "Unnamed speaker 1: “Thank you, minister.”",
    ]


def test_a_word_either_side_of_a_change_keeps_the_speaker_that_the_page_shows(quoted, interview):
    AudioLabels.objects.update(turns=[(0, 2.6, 1), (2.6, 8.9, 2)])

    assert [turn["speaker"] for turn in quoted(interview, 2, 3.9)["turns"]] == [1, 2]


@pytest.mark.parametrize(("is_confirmed", "count"), [(True, 1), (False, 3)])
def test_voices_of_one_name_are_joined_only_if_a_person_named_them(
    quoted, interview, is_confirmed, count
):
    for number in (1, 2):
        name(number, "Helena Brask", is_confirmed)

    assert len(said(quoted(interview))) == count


def test_a_gap_between_two_speakers_is_put_in_neither_mouth(quoted, interview):
    Transcript.objects.update(gaps=[(2.9, 3, "")])

    assert said(quoted(interview, 0, 5.9))[1] == "[…]"


def test_sentences_whose_speakers_are_unknown_carry_a_warning(quoted, transcribed):
    recording = transcribed("Will you resign? I will not.")

    assert "there may be more than one" in quoted(recording)["citation"]
    assert "there may be more than one" not in quoted(recording, 0, 2.9)["citation"]


def test_the_api_gives_each_turn(journalist, interview):
    name(2, "Helena Brask")

    answer = journalist.get(f"/api/v1/recordings/{interview.pk}/quotation/?start=2&end=5.9").json()

    assert answer["text"] == "resign? I will not."
    assert answer["turns"][1] == {
        "text": "I will not.",
        "start": 3,
        "end": 5.9,
        "speaker": 2,
        "name": "Helena Brask",
        "is_suggested": False,
    }


def stops_in(html):
    return re.findall(r"data-stop[^>]*>([^<]+)", html)


def test_the_page_marks_where_sentences_end(journalist, transcribed):
    recording = transcribed("Mr. Lee saw the worst frauds in U.S. history. Did Dr. Roe? She did")

    page = journalist.get(recording.get_absolute_url()).text

    assert stops_in(page) == ["history.", "Roe?", "did"]


@pytest.mark.parametrize(("following", "stops"), [("history.", []), ("The end.", ["U.S."])])
def test_the_last_of_a_few_words_is_marked_by_what_follows_it(transcribed, following, stops):
    recording = Recording.objects.get(pk=transcribed(f"Frauds in U.S. {following}").pk)

    assert stops_in(timed_spans(recording.words[:3], recording)) == stops


def test_speakers_that_captions_mark_get_their_own_quotation_marks(transcribed):
    recording = transcribed(">> Why now? >> Money.")

    citation = quote(Recording.objects.get(pk=recording.pk), 0, 5, "").citation

    assert citation.startswith("“Why now?”\n“Money.”\n")
