from django.urls import path

from bnsite.archive.views import browsing, changing, collections, reading, repeats, taking

urlpatterns = [
    path("browse/", browsing.browse, name="browse"),
    path("collections/", collections.collections, name="collections"),
    path("collections/new/", collections.add_collection, name="add-collection"),
    path(
        "collections/<int:pk>/settings/",
        collections.collection_settings,
        name="collection-settings",
    ),
    path("collections/<int:pk>/repeats/", repeats.repeats, name="repeats"),
    path("repeats/<int:pk>/", repeats.label, name="label-repeat"),
    path("recordings/<int:pk>/examples/", repeats.mark, name="mark-example"),
    path("recordings/<int:pk>/", reading.recording, name="recording"),
    path("recordings/<int:pk>/story/", reading.story, name="story"),
    path("recordings/<int:pk>/media/", reading.media, name="media"),
    path("recordings/<int:pk>/corrections/", changing.add_correction, name="add-correction"),
    path("recordings/<int:pk>/stories/", changing.edit_story, name="edit-story"),
    path("recordings/<int:pk>/speakers/", changing.name_voice, name="name-voice"),
    path("recordings/<int:pk>/quotation/", taking.quotation, name="quotation"),
    path("recordings/<int:pk>/clip/", taking.clip, name="clip"),
    path("recordings/<int:pk>/original/", taking.original, name="original"),
    path("recordings/<int:pk>/export/", taking.export, name="export"),
]
