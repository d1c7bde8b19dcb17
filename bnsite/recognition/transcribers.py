"""A collection's settings, text and tuning, gathered into a transcriber."""

from dataclasses import asdict, replace
from functools import partial
from typing import Any

from bnsite.archive.models import Collection, Recording
from bnsite.core.digests import digest_of
from bnsite.language_models.store import generic_model, trained_model
from segmentation.reading import guess_language
from segmentation.stories import story_starts
from transcription.language_id.detection import detect_language
from transcription.languages import get_language
from transcription.lm.glossary import Glossary, parse_glossary
from transcription.recognisers.catalogue import Choice
from transcription.systems.evidence import Knowledge
from transcription.transcriber import Transcriber, default_system


def language_of(recording: Recording) -> str:
    collection = recording.collection
    # Captions may be a translation, and so may another track.
    made = recording.transcript if recording.original else None
    is_in_doubt = made and (made.system == "captions" or made.track != recording.track)
    known = collection.language or ("" if is_in_doubt else recording.language)
    if not known and not recording.original:
        return guess_language(recording.captions.script.words())
    return known or detect_language(recording.sound, collection.model or None)


def transcriber_for(
    collection: Collection, code: str, choice: Choice, tuned: bool = True
) -> Transcriber:
    knowledge = knowledge_for(collection, code, choice, tuned)
    # A model that has only read some corrected sentences is too slight to change the system for.
    has_text = collection.texts.filter(language=code, fault="").exists()
    usual = default_system(
        choice.recogniser, knowledge if has_text else replace(knowledge, domain=None)
    )
    return Transcriber(choice.recogniser, knowledge, collection.system or usual)


def knowledge_for(
    collection: Collection, code: str, choice: Choice, tuned: bool = True
) -> Knowledge:
    language, weights = get_language(code), choice.recogniser.weights
    tuning = collection.tunings.filter(language=code, model=choice.model).first()
    if tuned and tuning and tuning.is_used:
        weights = replace(weights, **tuning.weights)
    return Knowledge(
        language,
        weights,
        generic_model(code),
        trained_model(collection, code),
        Glossary(parse_glossary(collection.glossary.splitlines(), "the glossary"), language),
        partial(story_starts, language=language),
    )


def provenance(knowledge: Knowledge) -> dict[str, Any]:
    """Return all that shaped a transcript besides its acoustic model and system."""
    names = knowledge.glossary.names if knowledge.glossary else []
    return {
        "generic": knowledge.generic and knowledge.generic.facts,
        "domain": knowledge.domain and knowledge.domain.facts,
        "glossary": {"names": len(names), "digest": digest_of(names)},
        "weights": asdict(knowledge.weights),
    }
