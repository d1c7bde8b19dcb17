from django.urls import path

from bnsite.desk import feeds, views

urlpatterns = [
    path("desk/", views.desk, name="desk"),
    path("desk/bookmarks/", views.add_bookmark, name="add-bookmark"),
    path("desk/bookmarks/<int:pk>/remove/", views.remove_bookmark, name="remove-bookmark"),
    path("desk/lists/<int:pk>/", views.bookmark_list, name="bookmark-list"),
    path("desk/lists/<int:pk>/remove/", views.remove_list, name="remove-list"),
    path("desk/searches/", views.save_search, name="save-search"),
    path("desk/searches/<int:pk>/", views.open_search, name="open-search"),
    path("desk/searches/<int:pk>/renew/", views.renew_feed, name="renew-feed"),
    path("desk/searches/<int:pk>/remove/", views.remove_search, name="remove-search"),
    path("feeds/<slug:secret>.atom", feeds.feed, name="feed"),
]
