"""Every segmenter, by the name that `--method` takes. Each maps a Document to Boundaries."""

UNIFY = "+unify"
# Named rather than imported, so that listing the methods loads none of them.
_FUNCTIONS = {
    "texttiling": "texttiling:texttiling",
    "lsa": "lsa:lsa",
    "apriori": "apriori:apriori",
    "fusion": "fusion.segmenter:fusion",
}
METHODS = {
    name + suffix: f"{__name__}.{function}"
    for name, function in _FUNCTIONS.items()
    for suffix in ("", UNIFY)
}
DEFAULT_METHOD = "fusion"
# Needs no model.
FALLBACK_METHOD = "apriori"
