"""The test kit: it checks any ruleset by property, and helps to test one clause. See docs/verification.md."""

from .._model.errors import require_extra

require_extra("testing", "hypothesis")

from . import strategies  # noqa: E402
from ._check import Report, RulesFault, check_moves, check_ruleset, machine_for  # noqa: E402
from ._scenario import BOARD, play, position, refusal  # noqa: E402

__all__ = [
    "BOARD",
    "Report",
    "RulesFault",
    "check_moves",
    "check_ruleset",
    "machine_for",
    "play",
    "position",
    "refusal",
    "strategies",
]
