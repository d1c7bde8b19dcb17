from bnsite.archive.models.collections import Collection
from bnsite.archive.models.edits import Correction, Edit, StoryEdit, Undo, VoiceNaming
from bnsite.archive.models.model_revisions import ModelRevision
from bnsite.archive.models.recordings import (
    MachineOutput,
    Recording,
    Retranscription,
    Segmentation,
    Story,
    Transcript,
)
from bnsite.archive.models.revisions import Derivation, LoggedChange
from bnsite.archive.models.sounds import AudioLabels, Captions, Peaks, Repeat, Speaker, Spot

__all__ = [
    "AudioLabels",
    "Captions",
    "Collection",
    "Correction",
    "Derivation",
    "Edit",
    "LoggedChange",
    "MachineOutput",
    "ModelRevision",
    "Peaks",
    "Recording",
    "Repeat",
    "Retranscription",
    "Segmentation",
    "Speaker",
    "Spot",
    "Story",
    "StoryEdit",
    "Transcript",
    "Undo",
    "VoiceNaming",
]
