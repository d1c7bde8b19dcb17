from functools import cached_property

from django.db.models import QuerySet
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from bnsite.api.forms import serializer_for, validated_form
from bnsite.archive.access import recording_for
from bnsite.desk import bookmarks, searches
from bnsite.desk.forms import BookmarkForm, SavingForm
from bnsite.desk.models import Bookmark, BookmarkList, SavedSearch, new_secret
from bnsite.search.scope import Scope


class BookmarkSerializer(serializers.ModelSerializer[Bookmark]):
    class Meta:
        model = Bookmark
        fields = ["id", "list", "recording", "time", "title", "created"]


class ListSerializer(serializers.ModelSerializer[BookmarkList]):
    class Meta:
        model = BookmarkList
        fields = ["id", "name"]


class SavedSerializer(serializers.ModelSerializer[SavedSearch]):
    new = serializers.SerializerMethodField()
    feed = serializers.SerializerMethodField()

    class Meta:
        model = SavedSearch
        fields = ["id", "name", "parameters", "new", "feed"]

    def get_new(self, saved: SavedSearch) -> int | None:
        """Null if the search cannot be answered."""
        return searches.count_new(saved, self._scope)

    def get_feed(self, saved: SavedSearch) -> str:
        return str(self.context["request"].build_absolute_uri(reverse("feed", args=[saved.secret])))

    @cached_property
    def _scope(self) -> Scope:
        return Scope(self.context["request"].user)


class Bookmarks(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[Bookmark]):
    queryset, serializer_class = Bookmark.objects.none(), BookmarkSerializer
    filterset_fields = ["list", "recording"]

    def get_queryset(self) -> QuerySet[Bookmark]:
        return bookmarks.bookmarks_of(self.request.user)

    @extend_schema(request=serializer_for(BookmarkForm), responses={201: BookmarkSerializer})
    def create(self, request: Request) -> Response:
        """`list` is a name. A new one makes a list."""
        asked = validated_form(BookmarkForm, request).cleaned_data
        recording = recording_for(request, asked["recording"])
        mark = bookmarks.add_bookmark(
            request.user, recording, asked["time"], asked["list"], asked["whole_story"]
        )
        return Response(self.get_serializer(mark).data, 201)


class BookmarkLists(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[BookmarkList]):
    queryset, serializer_class = BookmarkList.objects.none(), ListSerializer

    def get_queryset(self) -> QuerySet[BookmarkList]:
        return BookmarkList.objects.filter(owner=self.request.user.pk)


class SavedSearches(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[SavedSearch]):
    queryset, serializer_class = SavedSearch.objects.none(), SavedSerializer

    def get_queryset(self) -> QuerySet[SavedSearch]:
        return SavedSearch.objects.filter(owner=self.request.user.pk)

    @extend_schema(request=serializer_for(SavingForm), responses={201: SavedSerializer})
    def create(self, request: Request) -> Response:
        saved = searches.save_search(
            request.user, **validated_form(SavingForm, request).cleaned_data
        )
        return Response(self.get_serializer(saved).data, 201)

    @extend_schema(request=None)
    @action(["POST"], True)
    def seen(self, request: Request, pk: int) -> Response:
        """Its matches so far are no longer new."""
        searches.mark_seen(self.get_object(), Scope(request.user))
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(["POST"], True)
    def renew(self, request: Request, pk: int) -> Response:
        """Give its feed a new address."""
        SavedSearch.objects.filter(pk=self.get_object().pk).update(secret=new_secret())
        return self.retrieve(request)
