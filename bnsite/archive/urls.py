from django.urls import path

from bnsite.archive import views

urlpatterns = [
    path("collections/", views.collections, name="collections"),
    path("collections/new/", views.add_collection, name="add-collection"),
    path("collections/<int:pk>/settings/", views.collection_settings, name="collection-settings"),
    path("recordings/<int:pk>/", views.recording, name="recording"),
    path("recordings/<int:pk>/media/", views.media, name="media"),
    path("recordings/<int:pk>/corrections/", views.add_correction, name="add-correction"),
    path("recordings/<int:pk>/stories/", views.edit_story, name="edit-story"),
]
