"""The names that are worth an admin's look: those in doubt, and those spelt in several ways."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter

from django.db.models import Count, Exists, OuterRef, QuerySet

from bnsite.archive.models import Collection
from bnsite.names.models import DecidedSpelling, Mention
from bnsite.names.sources import dismissed_in
from transcription.languages import Language, get_language
from transcription.languages.base import bare_words
from transcription.lm.glossary import parse_glossary
from transcription.lm.names.likeness import are_one_name, key_of

Standing = Mention.Standing
# The newest mentions of each standing that are looked at. Older ones follow as these are decided.
POOL = 2000
MOST_SPELLINGS = 8


@dataclass
class Spelling:
    text: str
    # The best that it has anywhere. The glossary counts as written.
    standing: int
    # The id of a mention to listen to. None if only the glossary has it.
    example: int | None
    count: int = 0
    # Only for those that are shown.
    recordings: int = 0
    mention: Mention | None = None

    @property
    def is_vouched_for(self) -> bool:
        return self.standing >= Standing.LEARNT


@dataclass
class Offer:
    # The likeliest to be right comes first.
    spellings: list[Spelling]

    @property
    def name(self) -> str:
        """The fullest form of the likeliest spelling."""
        last = self.spellings[0].text.split()[-1]
        return next((s.text for s in self.spellings if s.text.endswith(f" {last}")), None) or (
            self.spellings[0].text
        )

    @property
    def wrong(self) -> list[Spelling]:
        """The spellings that would be mended."""
        return [one for one in self.spellings if not f" {self.name}".endswith(f" {one.text}")]

    @property
    def is_worth_a_look(self) -> bool:
        is_doubtful = all(one.standing == Standing.DOUBTFUL for one in self.spellings)
        return is_doubtful or any(not one.is_vouched_for for one in self.wrong)


def mentions_in(collection: Collection) -> QuerySet[Mention]:
    return Mention.objects.filter(
        story__recording__collection=collection, story__recording__removed=None
    )


def offers(collection: Collection) -> list[Offer]:
    """Return the inconsistent names, the unheard-of, and then the rest: the most said first."""
    listed = [one.text for one in parse_glossary(collection.glossary.splitlines(), "the glossary")]
    ranked = []
    for code, spellings in _open_spellings(collection).items():
        language = get_language(code)
        for text in listed:
            spellings.setdefault(text, Spelling(text, 0, None)).standing = Standing.WRITTEN
        for offer in _grouped(spellings.values(), language):
            if offer.is_worth_a_look:
                is_known = all(word in language.frequencies for word in bare_words(offer.name))
                said = sum(one.count for one in offer.spellings)
                ranked.append(((not offer.wrong, is_known, -said, offer.name), offer))
    return [offer for _, offer in sorted(ranked, key=itemgetter(0))]


def describe(shown: Iterable[Offer], collection: Collection) -> None:
    """Give the spellings of these offers their examples, and their numbers of recordings."""
    spellings = [one for offer in shown for one in offer.spellings]
    own = mentions_in(collection)
    said = own.filter(text__in=[one.text for one in spellings]).values_list("text")
    counts = dict(said.annotate(Count("story__recording", distinct=True)))
    examples = own.select_related("story__recording").in_bulk(
        [one.example for one in spellings if one.example]
    )
    for one in spellings:
        one.recordings, one.mention = counts.get(one.text, 0), examples.get(one.example)


def _open_spellings(collection: Collection) -> dict[str, dict[str, Spelling]]:
    """Return the spellings that nobody has decided on, by language."""
    decided = DecidedSpelling.objects.filter(
        decision__collection=collection,
        decision__is_undone=False,
        recording=OuterRef("story__recording"),
        text=OuterRef("text"),
    )
    dismissed = dismissed_in(collection.pk).filter(text=OuterRef("text"))
    every = mentions_in(collection).order_by("-pk")
    pools = (
        every.filter(standing=standing)
        if standing >= Standing.LEARNT
        else every.filter(~Exists(decided), ~Exists(dismissed), standing=standing)
        for standing in Standing
    )
    columns = "story__recording__language", "text", "standing", "pk"
    found: dict[str, dict[str, Spelling]] = defaultdict(dict)
    for code, text, standing, pk in chain(*(pool.values_list(*columns)[:POOL] for pool in pools)):
        spelling = found[code].setdefault(text, Spelling(text, standing, pk))
        spelling.standing, spelling.count = standing, spelling.count + 1
    return found


def _grouped(spellings: Iterable[Spelling], language: Language) -> list[Offer]:
    """Group the spellings of each name. Two that people have written are two names."""
    by_key: dict[str, list[Offer]] = defaultdict(list)
    spellings = list(spellings)
    said: Counter[str] = Counter()
    for one in spellings:
        said[one.text.split()[-1]] += one.count

    def rank(one: Spelling) -> tuple[object, ...]:
        words = one.text.split()
        return one.is_vouched_for, said[words[-1]], len(words) > 1, one.standing, one.count

    def fits(one: Spelling, offer: Offer) -> bool:
        if one.is_vouched_for:
            return f" {offer.name}".endswith(f" {one.text}")
        has_room = len(offer.spellings) < MOST_SPELLINGS
        return has_room and all(are_one_name(s.text, one.text, language) for s in offer.spellings)

    for one in sorted(spellings, key=rank, reverse=True):
        alike = by_key[key_of(one.text, language)]
        if offer := next((offer for offer in alike if fits(one, offer)), None):
            offer.spellings.append(one)
        else:
            alike.append(Offer([one]))
    return list(chain.from_iterable(by_key.values()))
