"""The demo's stories, as input for segmenters."""

from itertools import accumulate

from segmentation.metrics import match_boundaries
from segmentation.stories import segment
from tests.support.media import stories_in
from transcription.words import Word, untimed

BULLETINS = ["monday-morning", "monday-evening", "tuesday-morning", "tuesday-evening"]
# Without the greeting, which text would keep as a segment of its own.
STORIES = [s.split("Radio Velmora. ")[-1] for name in BULLETINS for s in stories_in(name)]


def spoken(text):
    return [Word(word, n * 0.4, n * 0.4 + 0.35, 1) for n, word in enumerate(text.split())]


def f_score(stories, method, language):
    found = segment(untimed(" ".join(stories)), language, method).stories
    true = list(accumulate(len(story.split()) for story in stories))[:-1]
    return match_boundaries(true, [story.first_word for story in found[1:]], 15).f
