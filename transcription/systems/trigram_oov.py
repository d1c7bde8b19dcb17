"""Trigram and out-of-vocabulary rescoring, reconstructed from the abstract of Khalaf's thesis."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby

from rapidfuzz import process
from rapidfuzz.distance import Indel

from transcription.lm.recent import recent_words
from transcription.phonetics.index import SoundIndex
from transcription.recognisers.language_scorer import START_CONTEXT, LanguageScorer
from transcription.recognisers.output import WordPath, best_path, texts_of, words_of
from transcription.systems.evidence import Evidence
from transcription.systems.lattice import Lattice
from transcription.systems.repair import Repairer
from transcription.systems.time_rescoring import joined_paths
from transcription.words import Hypothesis, Word

SURE = 0.9
CLOSE_SPELLING = 0.6
PHRASES = 3
FOUND_LIMIT_SCALE = 2.5


def trigram_oov(evidence: Evidence) -> list[Hypothesis]:
    return [words_of(path) for path in rescore(evidence, evidence.knowledge.scorer)]


def rescore(evidence: Evidence, scorer: LanguageScorer) -> list[WordPath]:
    """Keep the words that every search found; settle the rest by phrase, then by sound."""
    found = list(zip(evidence.outputs, evidence.searches(), strict=True))
    lattices = [Lattice(joined_paths(output, searches)) for output, searches in found]
    scorers = _for_each_chunk(scorer, lattices, evidence.earlier)
    repairers, paths = [], []
    for (output, searches), lattice, adapted in zip(found, lattices, scorers, strict=True):
        repairer = Repairer(output, evidence.knowledge, scorer, evidence.recogniser.punctuates)
        joined = lattice.best_path(adapted)
        anchors = _anchors(joined, [output.greedy, *map(best_path, searches)])
        lattice.add(_attested_phrases(joined, anchors, repairer))
        phrased = lattice.best_path(adapted)
        lattice.add(repairer.words(phrased))
        repairers.append(repairer)
        paths.append((phrased, lattice.best_path(adapted)))
    if not scorer.glossary:
        return [repaired for _, repaired in paths]
    scorer = replace(scorer, weights=scorer.weights.without_prior(), allows_unknown_names=False)
    return _with_names(paths, repairers, scorer)


def _for_each_chunk(
    scorer: LanguageScorer, lattices: Sequence[Lattice], earlier: Sequence[Word]
) -> list[LanguageScorer]:
    """Return a scorer for each chunk that also knows what was said around it."""
    if not scorer.weights.uses_recent_words:
        return [scorer] * len(lattices)
    chunks = (words_of(lattice.best_path(scorer)) for lattice in lattices)
    return list(map(scorer.with_recent, recent_words(earlier, chunks, scorer.mixture.language)))


def _with_names(
    paths: list[tuple[WordPath, WordPath]], repairers: list[Repairer], scorer: LanguageScorer
) -> list[WordPath]:
    """Let the glossary's names that sound like the recognised words compete with the repairs."""
    assert scorer.glossary
    glossary, limit = scorer.glossary, scorer.weights.name_limit
    lattices = [Lattice((arc,) for arc in repaired) for _, repaired in paths]

    def offer(names: SoundIndex, limit: float, scorer: LanguageScorer) -> list[WordPath]:
        for lattice, repairer, (heard, _) in zip(lattices, repairers, paths, strict=True):
            lattice.add(repairer.names(heard, names, limit))
        return [lattice.best_path(scorer) for lattice in lattices]

    named = offer(glossary.sounds, limit, scorer)
    # A name that was said once is likely to be said again, however badly it was heard then.
    if found := glossary.among(texts_of(chain(*named))):
        return offer(
            found.sounds, FOUND_LIMIT_SCALE * limit, replace(scorer, found_names=found.words)
        )
    return named


def _anchors(path: WordPath, others: Sequence[WordPath]) -> list[bool]:
    heard = [{(arc.start, *texts_of([arc])) for arc in other} for other in others]
    return [
        bool(arc.word and arc.word.confidence > SURE)
        and all((arc.start, *texts_of([arc])) in own for own in heard)
        for arc in path
    ]


def _attested_phrases(
    path: WordPath, anchors: list[bool], repairer: Repairer
) -> Iterator[WordPath]:
    """Yield words between anchors that complete a trigram of the text and are spelt alike."""
    scorer = repairer.scorer
    for is_anchor, run in groupby(range(len(path)), anchors.__getitem__):
        for first in [] if is_anchor else run:
            _, context = scorer.score(texts_of(path[max(0, first - 2) : first]), START_CONTEXT)
            attested = [
                w for model, _ in scorer.mixture.parts for w in model.words.following(context)
            ]
            for last in (first + 1, first + 2):
                stretch = path[first:last]
                heard = "".join(scorer.mixture.language.spoken_words(" ".join(texts_of(stretch))))
                for word, _, _ in process.extract(
                    heard,
                    attested,
                    scorer=Indel.normalized_similarity,
                    score_cutoff=CLOSE_SPELLING,
                    limit=PHRASES,
                ):
                    if word != heard or len(stretch) > 1:
                        yield repairer.offer([word], stretch)
