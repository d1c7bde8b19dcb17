from typing import Any

from django.urls import include, path
from django.views.generic import TemplateView
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.routers import SimpleRouter

from bnsite.api import (
    articles,
    collections,
    desk,
    evaluation,
    jobs,
    people,
    recordings,
    repeats,
    search,
    stories,
    texts,
    topics,
    uploads,
)

VIEWS: dict[str, Any] = {
    "collections": collections.Collections,
    "recordings": recordings.Recordings,
    "stories": stories.Stories,
    "articles": articles.Articles,
    "repeats": repeats.Repeats,
    "topics": topics.TopicSets,
    "search": search.Search,
    "bookmarks": desk.Bookmarks,
    "bookmark-lists": desk.BookmarkLists,
    "saved-searches": desk.SavedSearches,
    "uploads": uploads.Uploads,
    "sheets": uploads.Sheets,
    "file-names": uploads.FileNames,
    "jobs": jobs.Jobs,
    "texts": texts.Texts,
    "language-models": texts.LanguageModels,
    "references": evaluation.References,
    "reference-drafts": evaluation.Drafts,
    "outputs": evaluation.Outputs,
    "boundaries": evaluation.Boundaries,
    "speaker-turns": evaluation.SpeakerTurns,
    "comparisons": evaluation.Comparisons,
    "users": people.Users,
    "tokens": people.Tokens,
}
router = SimpleRouter(use_regex_path=False)
for prefix, view in VIEWS.items():
    view.lookup_value_converter = "int"
    router.register(prefix, view, f"api-{prefix}")

routes = [
    path("", TemplateView.as_view(template_name="api.html"), name="api"),
    path("schema/", SpectacularJSONAPIView.as_view(), name="api-schema"),
    path("bin/<slug:kind>/", jobs.Bin.as_view(), name="api-bin"),
    path("bin/<slug:kind>/<int:pk>/", jobs.BinnedThing.as_view(), name="api-binned"),
    *router.urls,
]
urlpatterns = [path("api/v1/", include(routes))]
