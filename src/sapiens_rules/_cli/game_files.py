"""Opening the records, saves and positions that commands are given, and saving a game as it is played."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from functools import partial
from itertools import count
from pathlib import Path

from .._api.arguments import assembly_of
from .._api.record import Record, contents_for, from_replay, from_stored
from .._api.state import Ruleset, State
from .._formats.documents import read_document, write_file
from .._formats.envelopes import STORED, kind_of
from .._formats.positions import opening_from
from .._formats.replays import no_such_move
from .._formats.saves import read_save
from .._formats.text_records import read_record
from .._loading.assembly import Assembly
from .._loading.plugins import load_plugins
from .._model.errors import MissingPluginError, SetupError, printable, quote
from .._model.text import MOST_LARGE_BYTES
from .flags import add_rule_flags, load_rules, plugin_sources, typed_options
from .terminal import complain


def add_file_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a position, a save or a record")
    parser.add_argument("--move", type=int, metavar="N", help="stop a record after N moves")
    add_rule_flags(
        parser, "rules (a save or a record names its own, and needs only its .py files)", box=False
    )


def open_game(path: str, given: Namespace, only_record: bool = False, stop: int | None = None) -> Record:
    """A position or a save opens as a record with no moves."""
    file = read_document(path, MOST_LARGE_BYTES)
    kind = kind_of(file)
    if only_record and kind != STORED:
        kind = "record"
    if stop and kind not in ("record", STORED):
        raise no_such_move(0, path)
    if kind is None:
        return Record.start(State(*opening_from(assembly_of(load_rules(given)), file.value, file.place)))
    loose = [source for source in plugin_sources(given.plugin) if isinstance(source, Path)]
    vet = partial(_require_agreement, path, given)
    try:
        if kind == "save":
            record = Record.start(State(read_save(file, None, loose)))
        elif kind == STORED:
            record = from_stored(file, None, loose)
        else:
            return read_record(file, None, from_replay, loose, stop, vet)
    except MissingPluginError as error:
        if "no plugin named" in str(error):
            error.add_note("if it is a file, give it with --plugin")
        raise
    vet(assembly_of(record.state.rules))
    if kind == STORED and stop is not None:
        if not 0 <= stop <= len(record.actions):
            raise no_such_move(len(record.actions), path)
        return record.until(stop)
    return record


def _require_agreement(path: str, given: Namespace, own: Assembly) -> None:
    """A file names its own rules, so a flag that says otherwise must not pass in silence."""
    rules, advice = Ruleset(own), 'or change "rules" in the file'
    if given.rules is not None and _names_and_options(load_rules(given)) != _names_and_options(rules):
        raise SetupError(f"{path}: its rules are not those of {given.rules}, so leave out --rules, {advice}")
    if given.preset not in (None, rules.preset):
        raise SetupError(f"{path}: its preset is {quote(rules.preset)}, so leave out --preset, {advice}")
    for name, value in typed_options(rules, given.option).items():
        if value != (stated := rules.options[name]):
            raise SetupError(f"{path}: its option {name} is {quote(stated)}, so leave out --option, {advice}")
    for plugin in load_plugins(plugin_sources(given.plugin)):
        if plugin.name not in rules.plugins:
            complain(f'warning: {path} does not name the plugin "{plugin.name}", so it is not used')


def free_name(stem: str) -> str:
    """The name of a record in this folder that nothing has yet."""
    names = (f"{stem}-{number}.toml" if number > 1 else f"{stem}.toml" for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _names_and_options(rules: Ruleset) -> object:
    return list(rules.plugins), rules.options


STEM = "sapiens-game"


class SaveFile:
    def __init__(self, path: str) -> None:
        self.path = path
        self._known = self._contents()

    def _contents(self) -> bytes | None:
        return Path(self.path).read_bytes() if Path(self.path).is_file() else None

    def save(self, record: Record) -> None:
        if self._contents() not in (self._known, None):  # an editor, or a second game on the same file
            old, self.path = self.path, free_name(STEM)
            print(printable(f"Something else has changed {old}, so this game goes on in {self.path}."))
        write_file(self.path, text := contents_for(record, self.path).encode())
        self._known = text
