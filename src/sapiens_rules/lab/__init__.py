"""Studies: what happens over many games under one ruleset, or under two."""

from .._model.errors import require_extra

require_extra("lab", "cloudpickle", "loky", "scipy", "matplotlib", "tqdm")

from ._games import Failure  # noqa: E402
from ._results import Comparison, Study  # noqa: E402
from ._statistics import Difference, Estimate  # noqa: E402
from ._studies import compare, simulate  # noqa: E402

__all__ = ["Comparison", "Difference", "Estimate", "Failure", "Study", "compare", "simulate"]
