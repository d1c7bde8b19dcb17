"""Give a system the names that a batch is likely to hold, and spell its words by them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain

from transcription.lm.glossary import Name
from transcription.lm.names.articles import articles_near
from transcription.lm.names.gathering import weighed_names
from transcription.lm.names.mentions import is_rare, parts_of
from transcription.lm.names.settling import KnownNames
from transcription.recognisers.output import texts_of
from transcription.systems.evidence import Evidence, Knowledge
from transcription.words import Hypothesis


def with_learnt_names(
    system: Callable[[Evidence], list[Hypothesis]], evidence: Evidence
) -> tuple[list[Hypothesis], list[Name]]:
    """Return the system's hypotheses, and the gathered names that they hold."""
    knowledge, language = evidence.knowledge, evidence.knowledge.language
    heard = [text for output in evidence.outputs for text in texts_of(output.greedy)]
    gathered = gathered_names(heard, knowledge)
    if not gathered:
        return system(evidence), []
    chosen = system(replace(evidence, knowledge=knowledge.with_names(gathered)))
    # A glossary's names are left to the system: any one of them is far less likely to be said here.
    known = KnownNames(gathered, knowledge.glossary.words if knowledge.glossary else (), language)
    chosen = [known.respell(words) for words in chosen]
    said = {parts_of(word.text).core.lower() for words in chosen for word in words}
    used = []
    for name in gathered:
        # Only what was said, so that a transcript keeps nothing else of another recording.
        own = [word for word in name.text.split() if word.lower() in said]
        if any(is_rare(word, language) for word in own):
            used.append(replace(name, text=" ".join(own)))
    return chosen, used


def gathered_names(heard: Sequence[str], knowledge: Knowledge) -> list[Name]:
    """Return the names of the articles and recordings that are nearest to these words."""
    archive, language, domain = knowledge.archive, knowledge.language, knowledge.domain
    articles = articles_near(domain, heard, archive.day, language) if domain else ()
    return weighed_names(chain(articles, archive.sources_near(heard)), heard, archive, language)
