"""Turns a match record into what the replay viewer shows. See docs/replays.md."""

from arena.replay.assets import has_board, script, stylesheet
from arena.replay.author import author_data
from arena.replay.offline import offline_page
from arena.replay.playback import ReplayError
from arena.replay.viewpoints import frames, viewpoints

__all__ = [
    "ReplayError",
    "author_data",
    "frames",
    "has_board",
    "offline_page",
    "script",
    "stylesheet",
    "viewpoints",
]
