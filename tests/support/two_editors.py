"""Two people with stale pages edit one recording, which is rescored under them.

Every word is different, and each edit has a place of its own, so that the expected result is
plain: the edits that were saved and are not undone.
"""

from random import Random

from hypothesis import strategies as st

from bnsite.archive.edits.anchors import Anchor
from bnsite.archive.edits.errors import EditError
from bnsite.workflows import edit
from tests.support.editing import fresh, rescore, spoken

SAID = """Minister Martha Oconski spoke about pay. unions want talks before Paris votes.
    Puffins returned to island cliffs today. wardens counted Iceland burrows last month.
    Arsenal won their cup final twice. supporters sang through heavy rain afterwards.""".split()
FIRSTS = [0, 12, 24]
# The indices of words to correct, several of them side by side, and of words to split at.
PLACES = [1, 2, 3, 5, 8, 11, 12, 13, 17, 20, 23, 24, 27, 35]
SPLITS = [6, 18, 30]
# Words that a new model may hear differently, none of which anybody edits.
MISHEARD = [4, 7, 9, 14, 16, 19, 22, 25, 28, 33]

person = st.integers(0, 1)
EDITS = st.one_of(
    st.tuples(st.just("correct"), person, st.sampled_from(PLACES), st.sampled_from(["change", "delete", "add"]), st.booleans()),
    st.tuples(st.just("rename"), person, st.sampled_from(FIRSTS)),
    st.tuples(st.just("split"), person, st.sampled_from(SPLITS)),
    st.tuples(st.just("undo"), person, st.integers(0, 20)),
    st.tuples(st.just("reload"), person),
    st.tuples(st.just("rescore"), st.integers(0, 1000)),
)  # fmt: skip


def index_of(text):
    """Return the index of the spoken word that this one stands for, or None for an added one."""
    return next((n for n, said in enumerate(SAID) if text in (said, f"{said}h", f"x{n}")), None)


class Newsroom:
    # Words that follow the three stories, and that nobody edits.
    tail = []

    def __init__(self, recording, people):
        self.recording, self.people = recording, people
        # What each entry of the history says, oldest first, and the keys of those that are undone.
        self.said, self.undone = {}, set()
        self.rescore(0)
        self.pages = [fresh(recording).stories_with_words() for _ in people]

    def reload(self, who):
        self.pages[who] = fresh(self.recording).stories_with_words()

    def rescore(self, seed):
        random, words = Random(seed), []
        for n, word in enumerate(spoken(" ".join(SAID), start=1 + random.uniform(-0.3, 0.3))):
            start = words[-1].end if n % 6 else word.start
            text = f"{word.text}h" if n in MISHEARD and random.random() < 0.3 else word.text
            words.append(word._replace(text=text, start=start, end=word.end + random.uniform(-0.08, 0.08)))  # fmt: skip
        rescore(self.recording, words + self.tail, FIRSTS)

    def correct(self, who, place, how, checked):
        if any(about == ("word", place) for about, _ in self.said.values()):
            return
        words = [word for _, own in self.pages[who] for word in own]
        at = [index_of(word.text) for word in words].index(place)
        typed = {"change": [f"x{place}"], "delete": [], "add": [SAID[place], f"y{place}."]}[how]
        # The selection holds neighbours too, which may be out of date.
        seen = Anchor.around(words, max(at - 2, 0), min(at + 3, len(words)))
        text = " ".join(" ".join(typed) if w is words[at] else w.text for w in seen.words)
        saved = edit.correct(
            self.recording, self.people[who], seen.start, seen.end, text, checked=checked, seen=seen
        )
        (change,) = (one for one in saved if one.was != one.text)
        self.said[change.key] = ("word", place), typed

    def rename(self, who, first):
        self._edit_story(who, first + 2, ("title", first), "rename", f"Title {len(self.said)}")

    def split(self, who, at):
        self._edit_story(who, at, ("split", at), "split", "")

    def undo(self, who, number):
        if not self.said:
            return
        key = list(self.said)[number % len(self.said)]
        entry = self.recording.undos.filter(edit=key).last().key if key in self.undone else key
        edit.undo(self.recording, self.people[who], entry)
        self.undone ^= {key}

    def _edit_story(self, who, index, about, action, title):
        story, word = next(
            (story, word)
            for story, words in self.pages[who]
            for word in words
            if (index_of(word.text) or 0) >= index
        )
        seen = {"start": story.start, "end": story.end, "was_title": story.title}
        words = [one for _, own in self.pages[who] for one in own]
        seen["seen"] = Anchor.around(words, words.index(word), words.index(word))
        try:
            saved = edit.edit_story(
                self.recording, self.people[who], story.pk, action, word.start, title, **seen
            )
        except EditError:
            return
        self.said |= {one.key: (about, title) for one in saved}

    def standing(self):
        return dict(said for key, said in self.said.items() if key not in self.undone)

    def expected(self):
        """Return the headline and the words of each story."""
        standing, stories = self.standing(), []
        for n, text in enumerate(SAID):
            if n in FIRSTS or ("split", n) in standing:
                stories.append((standing.get(("title", n), ""), []))
            stories[-1][1].extend(standing.get(("word", n), [text]))
        return stories

    def actual(self):
        def spelt(text):
            return SAID[n] if (n := index_of(text)) in MISHEARD else text

        parts = fresh(self.recording).stories_with_words()
        return [(story.written_title, [spelt(w.text) for w in words]) for story, words in parts]
