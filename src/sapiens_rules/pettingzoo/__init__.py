"""Sapiens as a PettingZoo AEC environment.

Importing this registers it as `sapiens-v0` for `pettingzoo.make`.
"""

from .._model.errors import require_extra

require_extra("pettingzoo", "pettingzoo")

import pettingzoo  # noqa: E402

from ._environment import SapiensEnv, env  # noqa: E402

__all__ = ["SapiensEnv", "env", "raw_env"]

raw_env = SapiensEnv
"""PettingZoo's usual name for an environment with no wrapper."""

if hasattr(pettingzoo, "register"):  # older versions have no registry
    pettingzoo.register("aec", "sapiens-v0", env)
