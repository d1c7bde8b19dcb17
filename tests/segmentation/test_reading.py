import json

import pytest

from segmentation.reading import guess_language, read_words
from tests.support.stories import STORIES
from transcription.errors import InputError
from transcription.words import text_of, untimed

SRT = "1\n00:00:01,000 --> 00:00:02,000\nFerry <i>strike</i>\n\n2\n00:00:03,000 --> 00:00:04,000\nends.\n"
FILES = {
    "a.srt": SRT,
    "a.txt": SRT.replace("\n", "\r\n"),
    "a.vtt": "WEBVTT\n\nNOTE not said\n\n00:01.000 --> 00:02.000\nFerry strike\n\nNOTE nor this\n\n"
    "second\n00:03.000 --> 00:04.000 align:start\nends.\n",
    "a.xml": '<tt xmlns="http://www.w3.org/ns/ttml"><body><div><p begin="1s" end="2s">Ferry<br/>'
    'strike</p><p begin="3s" end="4s">ends.</p></div></body></tt>',
    "a.json": json.dumps(
        {
            "words": [
                {"text": t, "start": n, "end": n}
                for n, t in enumerate(["Ferry", "strike", "ends."], 1)
            ]
        }
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_captions_and_transcripts_give_their_words_and_times(tmp_path, name):
    (tmp_path / name).write_text(FILES[name])

    words = read_words(tmp_path / name).words

    assert text_of(words) == "Ferry strike ends."
    assert words[2].start == 3


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", " \n", "is empty"),
        ("a.srt", SRT.replace("00:00:03,000", "three"), "line 6 has times that cannot be read"),
        ("a.ttml", "<tt", "not well-formed"),
        ("a.json", '{"words": [1]}', "not the output"),
        ("a.json", FILES["a.json"] + "\n" + FILES["a.json"], "several transcripts"),
    ],
)
def test_a_file_that_would_lose_words_is_refused(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)

    with pytest.raises(InputError, match=cause):
        read_words(tmp_path / name)


def test_the_language_is_guessed():
    assert guess_language(untimed(STORIES[0])) == "en"
    assert guess_language(untimed("Kerajaan akan membina sebuah hospital baharu")) == "ms"
