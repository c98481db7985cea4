"""Named by a pickled ruleset."""

from .._loading.plugins import ImportPath, SourceFile

__all__ = ["ImportPath", "SourceFile"]
