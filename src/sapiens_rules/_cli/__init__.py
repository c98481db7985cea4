"""The `sapiens-rules` command. Each command has a function that adds its arguments, and one that runs it."""

from __future__ import annotations

import argparse
import io
import os
import sys
import traceback
import warnings
from collections.abc import Sequence
from contextlib import suppress

from .. import __version__
from .._model.errors import IllegalActionError, SapiensError, WrongResultError, printable, with_notes
from . import authoring, checking, inspecting, playing, studies
from .terminal import BAD_INPUT, FAULT, INTERRUPTED, complain

_COMMANDS = {
    "demo": (playing.add_demo_arguments, playing.demo),
    "play": (playing.add_play_arguments, playing.play),
    "verify": (inspecting.add_verify_arguments, inspecting.verify),
    "explain": (inspecting.add_explain_arguments, inspecting.explain),
    "show": (inspecting.add_show_arguments, inspecting.show),
    "plugins": (authoring.add_plugins_arguments, authoring.list_plugins),
    "new-plugin": (authoring.add_new_plugin_arguments, authoring.new_plugin),
    "template": (authoring.add_template_arguments, authoring.write_template),
    "check": (checking.add_check_arguments, checking.check),
    "diff": (checking.add_diff_arguments, checking.diff),
    "vectors": (checking.add_vectors_arguments, checking.write_vectors),
    "simulate": (studies.add_simulate_arguments, studies.simulate),
    "compare": (studies.add_compare_arguments, studies.compare),
}


def _parse(arguments: Sequence[str]) -> argparse.Namespace | None:
    parser = argparse.ArgumentParser(
        prog="sapiens-rules",
        description="An unofficial rules library for the board game Sapiens.",
        epilog="Exit status: 0 for success, 1 for an illegal move, a fault or a difference, 2 for bad input.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND")
    for name, (add_arguments, run) in _COMMANDS.items():
        command = commands.add_parser(name, help=run.__doc__, description=run.__doc__, allow_abbrev=False)
        command.set_defaults(run=run)
        add_arguments(command)
        if [name] == arguments[:1]:  # only a command's own parser lets flags stand between its words
            return command.parse_intermixed_args(arguments[1:])
    parser.parse_args(arguments)
    parser.print_help()
    return None


def main(arguments: Sequence[str] | None = None) -> int:
    if sys.stdout is None:
        complain("the output is closed")
        return BAD_INPUT
    if sys.stdin is None:  # a closed input has nothing to read
        sys.stdin = io.StringIO()
    for stream, errors in (sys.stdin, "replace"), (sys.stdout, "backslashreplace"):
        if isinstance(stream, io.TextIOWrapper) and stream.errors != errors:
            stream.reconfigure(errors=errors)
    try:
        try:
            return _run(list(sys.argv[1:] if arguments is None else arguments))
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        complain("interrupted")
        return INTERRUPTED
    except BrokenPipeError:  # as under `| head`
        _give_up_output()
        return 141
    except Exception as error:
        return _report(error)


def _run(arguments: list[str]) -> int:
    if (given := _parse(arguments)) is None:
        return BAD_INPUT
    with warnings.catch_warnings():
        # Those are for programmers, and often of others' code.
        warnings.simplefilter("ignore", DeprecationWarning)
        warnings.showwarning = lambda message, *_, **__: complain(f"warning: {message}")
        status: int = given.run(given)
    return status


def _give_up_output() -> None:
    """Otherwise Python would try again as it exits, and complain."""
    with suppress(OSError, ValueError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _report(error: Exception) -> int:
    notes = getattr(error, "__notes__", ())
    if isinstance(error, SapiensError):
        complain(with_notes(error))
    elif isinstance(error, OSError) and error.filename and not notes:
        complain(f"{error.filename}: {error.strerror}")
    elif isinstance(error, OSError) and error.errno and not notes:
        complain(f"cannot use the input or the output: {error.strerror}")
        _give_up_output()
    else:  # a plugin raised, and its author needs to see where
        print(
            *map(printable, "".join(traceback.format_exception(error)).splitlines()),
            sep="\n",
            file=sys.stderr,
        )
    return FAULT if isinstance(error, IllegalActionError | WrongResultError) else BAD_INPUT
