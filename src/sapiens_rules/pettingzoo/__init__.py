"""Sapiens as a PettingZoo AEC environment. See docs/pettingzoo.md."""

from .._model.errors import require_extra

require_extra("pettingzoo", "pettingzoo")

from ._environment import SapiensEnv, env  # noqa: E402

__all__ = ["SapiensEnv", "env"]
