"""The module paths that the pickles of earlier releases name. Importing this makes each lead here."""

import sys

from ._core.definitions import *  # noqa: F403
from ._core.game import Question  # noqa: F401
from ._core.halves import HalfKind  # noqa: F401
from ._core.options import UnknownOptionError  # noqa: F401
from ._core.player import Player  # noqa: F401
from ._core.plugins import ImportPath, SourceFile  # noqa: F401
from ._core.views import Preview  # noqa: F401
from ._model.words import Phase, Word  # noqa: F401

_OLD_MODULES = {
    "_engine": ("player", "plugins", "table"),
    "_interface": ("checking", "declaring", "definitions", "placing", "playing", "things"),
    "_loading": ("options", "plugins"),
    "_play": ("foresight", "halves", "player", "reading"),
}
for _package, _modules in _OLD_MODULES.items():
    for _name in _package, *(f"{_package}.{module}" for module in _modules):
        sys.modules[f"{__package__}.{_name}"] = sys.modules[__name__]
