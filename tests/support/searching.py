from bnsite.search.results import Results
from bnsite.search.scope import Scope, Search


def search(typed="", **filters):
    return Results(Search(typed, **filters), Scope(None, patience=-1))


def titles(typed="", **filters):
    return [hit.story.title for hit in search(typed, **filters).page()]


def marked(hit):
    return [text for text, is_marked in hit.snippets[0].words if is_marked]
