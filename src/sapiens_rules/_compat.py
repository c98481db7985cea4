"""The module paths that the pickles of earlier releases name. Importing this makes each lead here."""

import sys

from ._api.state import _unpickle  # noqa: F401
from ._core.definitions import *  # noqa: F403
from ._core.game import Question  # noqa: F401
from ._core.halves import HalfKind  # noqa: F401
from ._core.options import UnknownOptionError  # noqa: F401
from ._core.player import Player  # noqa: F401
from ._core.plugins import ImportPath, SourceFile  # noqa: F401
from ._core.previews import Preview  # noqa: F401
from ._model.words import Phase, Word  # noqa: F401

_OLD_MODULES = (
    *("_api.ruleset", "_engine", "_engine.player", "_engine.plugins", "_engine.table"),
    *("_interface", "_interface.checking", "_interface.declaring", "_interface.definitions"),
    *("_interface.placing", "_interface.playing", "_interface.things"),
    *("_loading", "_loading.options", "_loading.plugins"),
    *("_play", "_play.foresight", "_play.halves", "_play.player", "_play.reading"),
)
sys.modules.update({f"{__package__}.{name}": sys.modules[__name__] for name in _OLD_MODULES})
