"""The figures of the manual. Run `nox -s bench`, or `nox -s bench -- NAME...` for some of them.

`bots` and `readings` take many minutes, and so run only when named. It fails if a figure is beyond its limit,
which allows for the noise of one run.
"""

import platform
import sys
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

if __name__ == "__main__":  # the processes that it starts import this file again, and must stay small
    sys.path.append(str(Path(__file__).parents[2] / "helpers"))
    parts = [import_module(name) for name in ("engine", "scaling", "tool_runs")]
    usual = [measure for part in parts for measure in part.MEASURES]
    named = {measure.__name__: measure for measure in (*usual, *parts[-1].SLOW)}
    print(
        f"Python {platform.python_version()}",
        *(f"{n} {version(n)}" for n in ("chess", "open-spiel")),
        sep=", ",
    )
    for measure in [named[name] for name in sys.argv[1:]] or usual:
        measure()
    if missed := import_module("timing").MISSED:
        sys.exit(f"beyond their limits: {'; '.join(missed)}")
