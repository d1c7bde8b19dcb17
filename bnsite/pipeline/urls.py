from typing import Any

from django.urls import path

from bnsite.pipeline import views
from bnsite.pipeline.progress import ProgressConsumer

urlpatterns = [
    path("collections/<int:pk>/", views.collection, name="collection"),
    path("collections/<int:pk>/upload/", views.upload, name="upload"),
    path("collections/<int:pk>/rescore/", views.rescore, name="rescore"),
    path("recordings/<int:pk>/remove/", views.remove_recording, name="remove-recording"),
    path("jobs/<int:pk>/retry/", views.retry, name="retry"),
]

_progress: Any = ProgressConsumer.as_asgi()
socket_patterns = [path("progress/", _progress), path("progress/<int:pk>/", _progress)]
