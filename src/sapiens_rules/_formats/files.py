"""Reading a file within the size limit, and writing one without risk to the old."""

from __future__ import annotations

import contextlib
import errno
import os
import re
import stat
import time
from collections.abc import Iterator
from typing import BinaryIO

from .._model.errors import FormatError, printable, quote
from .._model.source import MOST_BYTES

Path = str | os.PathLike[str]

_DRAFT = ".sapiens-"
_PAUSES = (0.01, 0.05, 0.2, 0.5, 1.0)  # seconds


def _require_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike) or (isinstance(path, str) and "\n" in path):
        raise FormatError(f"expected the path of a file, not {quote(path)}")
    return path


def read_file(path: object) -> tuple[bytes, str]:
    """The file's bytes, and its name as errors should give it."""
    path = _require_path(path)
    place = printable(os.fsdecode(path)[-300:])
    try:
        with open(path, "rb") as file:
            return file.read(MOST_BYTES + 1), place
    except (OSError, ValueError) as error:
        raise FormatError(f"{place}: cannot read it: {getattr(error, 'strerror', error)}") from None


def write_file(path: Path, data: str | bytes) -> None:
    """Write beside the file and then rename, so that a failure leaves the old one whole."""
    data = data.encode() if isinstance(data, str) else data
    _require_path(path)
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device must not be renamed over
            with open(path, "wb") as file:
                file.write(data)
        else:
            _replace(os.path.realpath(path), data)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None  # and not the draft's name


def _replace(target: str, data: bytes) -> None:
    mode = stat.S_IMODE(os.stat(target).st_mode) if os.path.exists(target) else None
    if mode is not None and not (mode & 0o222 and os.access(target, os.W_OK)):  # a rename would not ask
        raise PermissionError(errno.EACCES, "it is read-only")
    draft = os.path.join(os.path.dirname(target), f"{_DRAFT}{os.urandom(6).hex()}.tmp")
    try:
        with _named_once_whole(draft) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if mode is not None:
            os.chmod(draft, mode)
        for pause in _PAUSES:
            try:
                return os.replace(draft, target)
            except PermissionError:  # on Windows, a virus scanner holds a new file for a moment
                time.sleep(pause)
        os.replace(draft, target)
    finally:
        with contextlib.suppress(OSError):
            os.remove(draft)


@contextlib.contextmanager
def _named_once_whole(path: str) -> Iterator[BinaryIO]:
    """A new file. Where the system allows, it has no name while it is written, so a kill leaves nothing."""
    try:
        links = os.open("/proc/self/fd", os.O_RDONLY)
    except OSError:
        links = None
    with contextlib.ExitStack() as stack:
        nameless = None
        if links is not None:
            stack.callback(os.close, links)
            with contextlib.suppress(OSError, AttributeError):
                nameless = os.open(os.path.dirname(path), os.O_TMPFILE | os.O_RDWR, 0o666)
        file = stack.enter_context(
            open(path if nameless is None else nameless, "xb" if nameless is None else "r+b")
        )
        yield file
        if nameless is not None:
            try:
                os.link(str(nameless), path, src_dir_fd=links)
            except OSError:  # some file systems have no links
                file.seek(0)
                with open(path, "xb") as copy:
                    copy.write(file.read())


def sweep_drafts(folder: Path) -> None:
    """Remove what killed writers left in a folder. A draft that is still being written is never this old."""
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if (
                re.fullmatch(rf"\{_DRAFT}[0-9a-f]{{12}}\.tmp", entry.name)
                and time.time() - entry.stat().st_mtime > 60
            ):
                os.remove(entry)
