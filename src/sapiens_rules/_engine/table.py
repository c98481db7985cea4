"""Named by a pickled question."""

from .._play.reading import Question

__all__ = ["Question"]
