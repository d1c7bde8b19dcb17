from bnsite.search.results import Results
from bnsite.search.scope import Scope, Search


def search(typed="", **filters):
    return Results(Search(typed, **filters), Scope(None, patience=-1))


def titles(typed="", **filters):
    return [hit.story.title for hit in search(typed, **filters).page()]


def marked(hit):
    return hit.snippets[0].marked
