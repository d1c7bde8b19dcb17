"""Captions as broadcasters have them: rolling, in segments, and on a clock of their own."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from transcription.errors import InputError
from transcription.formats.captions import read_captions
from transcription.formats.clock import on_media_clock
from transcription.formats.files import read_scripts
from transcription.formats.scripts import Script, Utterance

HOUR = 3600
SAMI = """<SAMI><HEAD><TITLE>News</TITLE><STYLE TYPE="text/css"><!--
.Main { Name: English; lang: en-GB; } .ESCC { Name: Spanish; } --></STYLE></HEAD><BODY>
<SYNC Start=1000><P Class=Main ID=Source>Anna<P Class=Main>AT&amp;T is<br><i>sold</i>.
<P Class=ESCC>Se vendi&oacute;.
<SYNC Start="4000"><P Class=Main>&nbsp;<P Class=ESCC>&nbsp;
<SYNC Start=5000>Goodnight.
</BODY></SAMI>"""
MICRODVD = "{1}{1}50\n{50}{200}{y:i}AT&T is|/sold.\n\n{250}{}Goodnight.\n"


@pytest.fixture
def read(tmp_path):
    def save_and_read(name, text, **options):
        (tmp_path / name).write_text(text)
        (script,) = read_scripts(tmp_path / name, **options)
        return script

    return save_and_read


def stamp(seconds):
    return f"{int(seconds // HOUR):02}:{int(seconds % HOUR // 60):02}:{seconds % 60:06.3f}"


def vtt_cues(cues):
    return "".join(f"\n{stamp(start)} --> {stamp(end)}\n{text}\n" for start, end, text in cues)


def script_of(text):
    return read_captions(text.splitlines(keepends=True), "vtt")[0]


def said(screens, gap=0):
    cues = [(2 * n + n * gap, 2 * n + n * gap + 2, text) for n, text in enumerate(screens)]
    return script_of("WEBVTT\n" + vtt_cues(cues)).text


def rolled(lines, rows, by_word=False):
    for n, line in enumerate(lines):
        words = line.split()
        for count in range(1 if by_word else len(words), len(words) + 1):
            yield "\n".join([*lines[max(n - rows + 1, 0) : n], " ".join(words[:count])])


@st.composite
def programmes(draw):
    """Screens and their words: items that roll up, and items that pop on and may repeat."""
    numbers = iter(range(10**6))
    screens, spoken = [], []
    for _ in range(draw(st.integers(1, 4))):
        lengths = draw(st.lists(st.integers(1, 5), min_size=3, max_size=6))
        lines = [" ".join(f"w{next(numbers)}" for _ in range(length)) for length in lengths]
        if draw(st.booleans()):
            screens += rolled(lines, draw(st.integers(2, 4)), draw(st.booleans()))
        else:
            lines = [line for line in lines for _ in range(draw(st.integers(1, 3)))]
            screens += lines
        spoken += lines
    return screens, " ".join(spoken)


@given(programmes(), st.sampled_from([0, 0.04, 0.067, 0.5, 4]))
def test_roll_up_and_pop_on_in_one_file_give_each_word_as_often_as_it_was_said(programme, gap):
    screens, spoken = programme

    assert said(screens, gap) == spoken


@pytest.mark.parametrize(
    "screens",
    [
        ["No.", "No."],
        ["No.", "No.", "No.", "No."],
        ["No.", "No.\nI will not."],
        ["No.", "No. No.", "No. No. No."],
        ["Four more years!\nFour more years!"] * 4,
        ["Thank you.", "Thank you. And now the weather."],
    ],
)
def test_speech_that_repeats_is_kept(screens):
    assert said(screens).split() == " ".join(screens).split()


@pytest.mark.parametrize("rows", [2, 3])
def test_a_chant_inside_a_roll_is_kept(rows):
    lines = ["THE CROWD", "BEGAN TO SHOUT", *["FOUR MORE YEARS"] * 5, "AND THEN WENT HOME"]

    assert said(rolled(lines, rows)) == " ".join(lines)


def test_a_roll_whose_rows_stand_on_one_line_gives_each_word_once():
    lines = ["the ferry strike", "is over today", "says the union", "in the capital"]

    assert said([screen.replace("\n", " ") for screen in rolled(lines, 2)]) == " ".join(lines)


def test_a_line_that_is_mended_as_it_rolls_counts_once():
    screens = ["the fery strike", "the ferry strike\nis over today", "is over today\nthey say"]

    assert said(screens) == "the fery strike is over today they say"


def test_a_roll_that_is_painted_two_letters_at_a_time_gives_whole_words():
    text = "THE FERRY SAILS\nAT DAWN"
    cues = [(n / 30, (n + 2) / 30, text[:n]) for n in range(2, len(text) + 2, 2)]

    assert script_of("WEBVTT\n" + vtt_cues(cues)).text == "THE FERRY SAILS AT DAWN"


def test_captions_of_one_word_each_lose_none():
    words = "the theory that that is in India".split()
    cues = [(n / 4, (n + 1) / 4, word) for n, word in enumerate(words)]

    assert script_of("WEBVTT\n" + vtt_cues(cues)).text.split() == words


def test_youtubes_captions_roll_however_short_they_are():
    assert said(["good<00:00:01.000><c> evening</c>", "good evening"]) == "good evening"


def test_ttml_that_rolls_with_a_paragraph_for_each_row_gives_each_once(read):
    rows = [(0, "A b c"), (2, "A b c"), (2, "D e"), (4, "D e"), (4, "F g")]
    body = "".join(f'<p begin="{at}s" dur="2s">{text}</p>' for at, text in rows)

    assert read("a.ttml", f"<tt><body>{body}</body></tt>").text == "A b c D e F g"


@given(
    st.lists(st.tuples(st.sampled_from([0, 0.5, 7]), st.sampled_from([0.5, 2, 9])), min_size=1),
    st.booleans(),
    st.booleans(),
    st.sampled_from([900_000, 2**33 - 900_000]),
    st.sampled_from(["", "\n", "\n\ufeff"]),
)
def test_joined_segments_give_each_cue_once_at_its_time(
    tmp_path_factory, spans, cuts, restarts, ticks, joint
):
    cues, clock = [], 0
    for n, (gap, length) in enumerate(spans):
        cues.append((clock + gap, clock := clock + gap + length, f"cue {n}"))
    segments = []
    for edge in range(0, int(clock) + 1, 6):
        own = [cue for cue in cues if cue[0] < edge + 6 and cue[1] > edge]
        own = [(max(a, edge), min(b, edge + 6), text) for a, b, text in own] if cuts else own
        zero = edge if cuts and restarts else 0
        segments.append(
            f"WEBVTT\nX-TIMESTAMP-MAP=MPEGTS:{(ticks + zero * 90_000) % 2**33},LOCAL:00:00:00.000\n"
            + vtt_cues((a - zero, b - zero, text) for a, b, text in own)
        )
    (path := tmp_path_factory.getbasetemp() / "joined.vtt").write_text(joint.join(segments))

    assert [(u.start, u.end, u.text) for u in read_scripts(path)[0].utterances] == cues


def test_a_word_that_is_said_again_in_the_next_segment_is_kept():
    segments = [[(4, 7, "No.")], [(4, 7, "No."), (7, 8, "No.")]]

    assert script_of("".join("WEBVTT\n" + vtt_cues(own) for own in segments)).text == "No. No."


@pytest.mark.parametrize(
    ("text", "name"),
    [
        *((SAMI, name) for name in ("a.smi", "a.sami", "a.txt", "a.srt", "a.xml")),
        *((MICRODVD, name) for name in ("a.sub", "a.txt", "a.srt")),
    ],
)
def test_sami_and_microdvd_are_read_under_any_name(read, text, name):
    cues = [(u.start, u.end, u.text) for u in read(name, text).utterances]

    assert cues == [(1, 4, "AT&T is sold."), (5, 9, "Goodnight.")]


def test_sami_gives_the_language_that_is_asked_for(read):
    script = read("a.smi", SAMI, language="es")

    assert script.utterances[0].text == "Se vendió."
    assert script.language == "es"


def test_microdvd_that_states_no_rate_has_25_frames_a_second(read):
    assert read("a.sub", "{50}{100}Goodnight.").utterances[0].start == 2


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.smi", "<SAMI>\n<SYNC Start=1>a\n<SYNC Start=soon>b", "line 3 has a SYNC with no start"),
        ("a.smi", "<smil><body></body></smil>", "no SAMI captions"),
        ("a.sub", "{1}{20}a\n{x}{30}b\n", "line 2 is not MicroDVD"),
        ("a.sub", "Good evening.", "not MicroDVD"),
        ("a.txt", "Title\n\n1\n00:00:01,000 --> 00:00:02,000\na\n", "line 1 belongs to no cue"),
        ("a.vtt", "WEBVTT\nX-TIMESTAMP-MAP=MPEGTS:soon\n", "line 2 has an X-TIMESTAMP-MAP"),
        ("a.txt", "<html><p>Good evening.", "markup"),
        ("a.txt", "<transcript><text start='1'>Good evening.</text></transcript>", "markup"),
        ("a.txt", r"{\rtf1\ansi Good evening.}", "markup"),
        ("a.txt", "Scenarist_SCC V1.0\n\n00:00:00:00\t9420 94ae", "markup"),
        ("a.txt", "[INFORMATION]\n00:00:01.00,00:00:04.00\nGood[br]evening.", "markup"),
        ("a.txt", "[10][40]Good evening.", "markup"),
        ("a.txt", "[00:01.00]Good evening.", "markup"),
        ("a.txt", "00:00:01:00 , 00:00:04:00 , Good evening.", "markup"),
    ],
)
def test_markup_that_is_not_read_is_refused_with_the_cause(read, name, text, cause):
    with pytest.raises(InputError, match=cause):
        read(name, text)


@pytest.mark.parametrize(
    "text", ["<unk> is over", "<s> it is </s>", "[music] Hello", "10:30 is it"]
)
def test_prose_with_brackets_is_still_prose(read, text):
    assert read("a.txt", text).text == text


def ttml(parameters, *times, head=""):
    body = "".join(f'<p begin="{time}" dur="2s">Cue {n}.</p>' for n, time in enumerate(times))
    return f'<tt xmlns:p="p" {parameters}><head>{head}</head><body><div>{body}</div></body></tt>'


NTSC = 'p:timeBase="smpte" p:frameRate="30" p:frameRateMultiplier="1000 1001"'


@pytest.mark.parametrize(
    ("parameters", "time", "frames", "rate"),
    [
        (NTSC, "00:50:00:00", 90_000, 30_000 / 1001),
        (f'{NTSC} p:dropMode="dropNTSC"', "00:01:00:02", 1800, 30_000 / 1001),
        (f'{NTSC} p:dropMode="dropNTSC"', "01:00:00;00", 107_892, 30_000 / 1001),
        (f'{NTSC} p:dropMode="dropPAL"', "00:02:00:04", 3600, 30_000 / 1001),
        (f'{NTSC} p:dropMode="dropPAL"', "01:00:00:00", 107_892, 30_000 / 1001),
        ('p:timeBase="smpte" p:frameRate="25"', "00:01:00:05", 1505, 25),
        ('p:frameRate="25" p:frameRateMultiplier="1 2"', "00:01:00:05", 755, 12.5),
    ],
)
def test_a_timecode_counts_frames(read, parameters, time, frames, rate):
    (cue,) = read("a.ttml", ttml(parameters, time)).utterances

    assert cue.start == pytest.approx(frames / rate, abs=1e-5)


@pytest.mark.parametrize(
    ("times", "starts"),
    [
        (["01:00:01:00"], [1]),
        (["00:00:00:00", "01:00:01:00", "01:00:05:00"], [1, 5]),
        (["00:00:01:00", "00:00:05:00"], [1, 5]),
    ],
    ids=["subtracted", "after a slate", "subtracted already"],
)
def test_times_count_from_the_start_of_programme(read, times, starts):
    head = "<metadata><documentStartOfProgramme>01:00:00:00</documentStartOfProgramme></metadata>"

    script = read("a.ttml", ttml('p:timeBase="smpte" p:frameRate="25"', *times, head=head))

    assert [cue.start for cue in script.utterances] == starts


def test_discontinuous_timecodes_do_not_add_up(read):
    text = ttml('p:timeBase="smpte" p:markerMode="discontinuous"', "00:01:05:00")

    assert read("a.ttml", text.replace("<div>", '<div begin="00:01:00:00">')).words()[0].start == 65


def test_a_ten_hour_clock_is_subtracted_in_the_files_own_timecode(read):
    stored = json.dumps(read("a.ttml", ttml(NTSC, "10:00:01:00")).to_json())

    assert on_media_clock(Script.from_json(json.loads(stored)), 60).words()[0].start == 1.001


def captions_at(*starts):
    return Script("", "srt", [Utterance(["Hello."], start, start + 2) for start in starts])


@pytest.mark.parametrize(
    ("starts", "duration", "placed"),
    [
        ([10 * HOUR + 1], 60, [1]),
        ([10 * HOUR + 1], None, [1]),
        ([10 * HOUR - 5, 10 * HOUR + 3], 60, [0, 3]),
        ([10 * HOUR + 1, 20 * HOUR], 11 * HOUR, [1, 10 * HOUR]),
        ([10 * HOUR + 1], 11 * HOUR, [10 * HOUR + 1]),
        ([1, 10 * HOUR + 1], None, [1, 10 * HOUR + 1]),
        ([1, 500], 60, [1, 500]),
    ],
)
def test_a_ten_hour_clock_is_subtracted_unless_the_times_fit_as_they_are(starts, duration, placed):
    script = on_media_clock(captions_at(*starts), duration)

    assert [cue.start for cue in script.utterances] == placed


@pytest.mark.parametrize(
    ("starts", "duration", "is_trusted", "cause"),
    [
        (
            [2 * HOUR],
            60,
            False,
            "run from 2:00:00 to 2:00:00, which is outside the recording's 0:01:00",
        ),
        ([10 * HOUR + 600], 60, False, "outside the recording"),
        ([1, 500], 60, True, "outside the recording"),
        ([1, 13 * HOUR], None, False, "past the limit of 12 hours"),
        ([13 * HOUR], None, False, "past the limit of 12 hours"),
    ],
)
def test_captions_that_do_not_fit_are_refused(starts, duration, is_trusted, cause):
    with pytest.raises(InputError, match=cause):
        on_media_clock(captions_at(*starts), duration, is_trusted)
