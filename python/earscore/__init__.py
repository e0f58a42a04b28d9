"""earscore turns a recording or a MIDI performance into a score.

    take = earscore.transcribe("take.m4a", time_signature="3/4")
    take.save("take.pdf")

Faults of the input are raised as `earscore.Error`. Every call releases the GIL, and Ctrl-C stops it.
"""

from ._core import Error
from ._core import version as __version__
from .calls import align, evaluate, explain, explain_bar, transcribe
from .collection import Outcome, transcribe_all
from .options import Options
from .practice import Follower, Place, follow, review
from .results import Alignment, Explanation, Review, Transcription

__all__ = [
    "Alignment",
    "Error",
    "Explanation",
    "Follower",
    "Options",
    "Outcome",
    "Place",
    "Review",
    "Transcription",
    "__version__",
    "align",
    "evaluate",
    "explain",
    "explain_bar",
    "follow",
    "review",
    "transcribe",
    "transcribe_all",
]
