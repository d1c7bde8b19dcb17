"""A story as results show it: with its passages, and why it is there."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, partial
from math import log

from bnsite.archive.models import Story
from bnsite.search.documents import Content
from bnsite.search.matches import in_order, matches_of, patterns_of
from bnsite.search.patterns import Pattern, slots_in
from bnsite.search.reasons import Resemblance
from bnsite.search.scope import Scope
from bnsite.search.snippets import Snippet, find_snippets
from bnsite.search.syntax import Node
from transcription.languages.base import bare_words


@dataclass(frozen=True)
class Hit:
    story: Story
    snippets: list[Snippet]
    # "exact", "sound-alike" or "similar".
    match: str = "exact"
    why: Resemblance = field(default_factory=Resemblance)

    @property
    def reasons(self) -> list[str]:
        """Why it is here. Empty for an exact match."""
        return self.why.reasons

    @property
    def sought(self) -> str:
        """For all but an exact match: a query that finds, in it, the words that were marked."""
        marked = (text for snippet in self.snippets for text in snippet.marked)
        return " ".join(dict.fromkeys(bare_words(" ".join(marked)))) if self.reasons else ""


class HitMaker:
    def __init__(self, tree: Node, scope: Scope) -> None:
        self._scope = scope
        self._patterns = cache(partial(patterns_of, tree))
        self._rarity = cache(self._rarity_of)

    def __call__(self, found: Iterable[tuple[Content, str, Resemblance]]) -> list[Hit]:
        """Return a hit for each of these stories that the user may still see."""
        every = list(found)
        stories = self._scope.stories([content.story for content, _, _ in every])
        return [
            Hit(stories[content.story], self._snippets(content, why), match, why)
            for content, match, why in every
            if content.story in stories
        ]

    def _snippets(self, content: Content, why: Resemblance) -> list[Snippet]:
        said = content.analysis
        exact = matches_of(said, content.terms, self._patterns(*said.languages))
        return find_snippets(content, in_order({*exact, *why.matches}), self._rarity)

    def _rarity_of(self, part: Pattern) -> float:
        searcher = self._scope.searcher
        counts = (
            searcher.doc_freq("text" if kind == "stem" else "text_forms", text)
            for kind, text in slots_in(part)
        )
        return log(2 + searcher.num_docs / (1 + min(counts, default=0)))
