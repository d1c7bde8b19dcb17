from bnsite.archive.models.collections import Collection
from bnsite.archive.models.edits import Correction, StoryEdit
from bnsite.archive.models.recordings import Recording, Segmentation, Story, Transcript
from bnsite.archive.models.sounds import Captions, Listening, Peaks, Repeat, Speaker, Spot

__all__ = [
    "Captions",
    "Collection",
    "Correction",
    "Listening",
    "Peaks",
    "Recording",
    "Repeat",
    "Segmentation",
    "Speaker",
    "Spot",
    "Story",
    "StoryEdit",
    "Transcript",
]
