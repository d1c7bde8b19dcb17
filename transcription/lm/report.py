"""How well a model, and the generic model behind it, predict text that they were not trained on."""

from math import exp, log
from typing import Any

from transcription.lm.mixture import domain_share
from transcription.lm.model import LanguageModel
from transcription.lm.training import in_context, perplexity
from transcription.lm.vocabulary import oov_curve, rank_words, word_shares
from transcription.lm.words import STOP

NEW_WORDS_SHOWN = 150


def describe(model: LanguageModel, generic: LanguageModel | None) -> dict[str, Any]:
    """Report a model's new words, perplexity and coverage as plain data.

    Anything that cannot be measured is left out.
    """
    own = word_shares(model.corpus)
    report: dict[str, Any] = {}
    # Without the held-out words that the other articles lack, the curve would always reach zero.
    unseen = {word for word, score in model.held_out if score is None}
    corpora = {"This text": [({w: s for w, s in own.items() if w not in unseen}, 1.0)]}
    if generic:
        share = report["share"] = domain_share(generic, model)
        report["generic_share"] = 1 - share
        new = [word for word in rank_words([(own, 1)]) if generic.words.score(word, ()) is None]
        report["new_word_count"] = len(new)
        report["new_words"] = [model.capitals.written(w) or w for w in new[:NEW_WORDS_SHOWN]]
        report["perplexities"] = _perplexities(model, generic, share)
        general = word_shares(generic.corpus)
        corpora["Generic"] = [(general, 1)]
        corpora["Both, weighted"] = [(corpora["This text"][0][0], share), (general, 1 - share)]
    if text := [word for word, _ in model.held_out if word != STOP]:
        ranked = {name: rank_words(parts) for name, parts in corpora.items()}
        report["oov"] = {name: oov_curve(words, text) for name, words in ranked.items() if words}
    return report


def _perplexities(
    model: LanguageModel, generic: LanguageModel, share: float
) -> dict[str, float | None]:
    """Compute perplexities over the held-out words that both models know, so that they compare."""
    contexts = in_context(word for word, _ in model.held_out)
    pairs = [
        (own, other)
        for (word, context), (_, own) in zip(contexts, model.held_out, strict=True)
        if own is not None and (other := generic.words.score(word, context)) is not None
    ]
    return {
        "domain": perplexity(own for own, _ in pairs),
        "generic": perplexity(other for _, other in pairs),
        "mixture": perplexity(log(share * exp(a) + (1 - share) * exp(b)) for a, b in pairs),
    }
