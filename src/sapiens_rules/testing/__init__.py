"""The test kit: it checks any ruleset by property, and helps to test one clause."""

from .._model.errors import require_extra

require_extra("testing", "hypothesis", "cloudpickle", "loky", "tqdm")

from . import strategies  # noqa: E402
from ._check import Report, check_moves, check_ruleset  # noqa: E402
from ._diff import differences  # noqa: E402
from ._find import Witness, find  # noqa: E402
from ._machine import machine_for  # noqa: E402
from ._referee import RulesFault  # noqa: E402
from ._scenario import BOARD, play, position, refusal  # noqa: E402
from ._telling import Difference, Differences  # noqa: E402

__all__ = [
    "BOARD",
    "Difference",
    "Differences",
    "Report",
    "RulesFault",
    "Witness",
    "check_moves",
    "check_ruleset",
    "differences",
    "find",
    "machine_for",
    "play",
    "position",
    "refusal",
    "strategies",
]
