"""Saving a game after every move, without ever writing over what someone else put in the file."""

from __future__ import annotations

from pathlib import Path

from .._api.record import Record
from .._formats.files import sweep_drafts, write_file
from .._model.errors import printable
from .game_files import free_name

STEM = "sapiens-game"


class SaveFile:
    def __init__(self, path: str) -> None:
        self.path = path
        self._known = self._contents()
        sweep_drafts(Path(path).parent)

    def _contents(self) -> bytes | None:
        return Path(self.path).read_bytes() if Path(self.path).is_file() else None

    def save(self, record: Record) -> None:
        if self._contents() not in (self._known, None):  # an editor, or a second game on the same file
            old, self.path = self.path, free_name(STEM)
            print(printable(f"Something else has changed {old}, so this game goes on in {self.path}."))
        write_file(self.path, text := record.to_text().encode())
        self._known = text
