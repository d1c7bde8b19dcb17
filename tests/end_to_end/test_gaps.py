import pytest
from playwright.sync_api import expect

from tests.support.browser import time_when_playing

RECORDING = 4
# Takes six words out of the machine's words, as if the recogniser had failed there.
MAKE_GAP = f"""
from bnsite.archive.models import Recording
from bnsite.archive.packing import pack_words, unpack_words
made = Recording.objects.get(pk={RECORDING}).transcript
words = unpack_words(made.words)
lost = words[10:16]
made.words, made.gaps = pack_words(words[:10] + words[16:]), [(lost[0].start, lost[-1].end, "")]
made.save()
print(lost[0].start, *(word.text for word in lost))
"""


def test_a_gap_is_played_and_typed_into(site, page):
    start, said = site.run("shell", "-v0", "-c", MAKE_GAP).stdout.strip().split(maxsplit=1)
    page.goto(f"/recordings/{RECORDING}/")

    page.get_by_role("button", name="Play it").click()
    assert time_when_playing(page) == pytest.approx(float(start) - 0.25, abs=0.05)
    page.get_by_role("button", name="Type what is said").click()
    page.keyboard.type(said)
    page.keyboard.press("Enter")

    expect(page.locator(".gap")).to_have_count(0)
    expect(page.locator(".corrected[data-start]")).to_have_text(said.split())
