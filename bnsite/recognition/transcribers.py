"""A collection's settings, text and tuning, gathered into a transcriber."""

from dataclasses import asdict, replace
from functools import partial
from typing import Any

from bnsite.archive.models import Collection, Recording
from bnsite.core.digests import digest_of
from bnsite.evaluation.held_out import names_from_references, teaching_recordings
from bnsite.language_models.store import generic_model, trained_model
from bnsite.names.sources import archive_for
from segmentation.reading import guess_language
from segmentation.stories import story_starts
from transcription.language_id.detection import detect_language
from transcription.languages import get_language
from transcription.lm.glossary import Glossary, Name, parse_glossary
from transcription.recognisers.catalogue import Choice
from transcription.systems.evidence import Knowledge
from transcription.transcriber import LEARNING, Transcriber, default_system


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
    collection: Collection, code: str, choice: Choice, recording: Recording | None = None
) -> Transcriber:
    """Return the transcriber for a recording or, without one, the one whose weights are tuned."""
    knowledge = knowledge_for(collection, code, choice, tuned=bool(recording))
    if recording:
        knowledge = replace(
            knowledge,
            glossary=Glossary(_listed_names(collection), knowledge.language),
            archive=archive_for(recording, teaching_recordings(collection), knowledge.language),
        )
    # A model that has only read some corrected sentences is too slight to change the system for.
    has_text = collection.texts.filter(language=code, fault="").exists()
    usual = default_system(
        choice.recogniser, knowledge if has_text else replace(knowledge, domain=None)
    )
    learns_names = collection.system in ("", *LEARNING)
    return Transcriber(choice.recogniser, knowledge, collection.system or usual, learns_names)


def knowledge_for(
    collection: Collection, code: str, choice: Choice, tuned: bool = True
) -> Knowledge:
    """Return what may be scored against references: it has no names from any recording."""
    unfair = names_from_references(collection)
    language, weights = get_language(code), choice.recogniser.weights_for(code)
    tuning = collection.tunings.filter(language=code, model=choice.model).first()
    if tuned and tuning and tuning.is_used:
        # Weights that were fitted before there was a prior keep their meaning until the next fit.
        weights = replace(weights, **{"prior": 0} | tuning.weights)
    return Knowledge(
        language,
        weights,
        generic_model(code),
        trained_model(collection, code),
        Glossary((name for name in _listed_names(collection) if name.text not in unfair), language),
        partial(story_starts, language=language),
    )


def _listed_names(collection: Collection) -> list[Name]:
    return parse_glossary(collection.glossary.splitlines(), "the glossary")


def provenance(knowledge: Knowledge) -> dict[str, Any]:
    """Return all that shaped a transcript besides its acoustic model and system."""
    names = knowledge.glossary.names if knowledge.glossary else []
    return {
        "generic": knowledge.generic and knowledge.generic.facts,
        "domain": knowledge.domain and knowledge.domain.facts,
        "glossary": {"names": len(names), "digest": digest_of(names)},
        "weights": asdict(knowledge.weights),
    }
