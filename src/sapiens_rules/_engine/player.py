"""Named by a pickled player."""

from .._play.player import Player

__all__ = ["Player"]
