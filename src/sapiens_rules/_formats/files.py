"""Reading a file within the size limit, and writing one without risk to the old."""

from __future__ import annotations

import contextlib
import os
import stat

from .._model.errors import FormatError, printable, quote
from .._model.source import MOST_BYTES

Path = str | os.PathLike[str]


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
    if os.path.exists(_require_path(path)) and not os.path.isfile(
        path
    ):  # a pipe or a device must not be renamed over
        with open(path, "wb") as file:
            file.write(data)
        return
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".sapiens-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            with contextlib.suppress(FileNotFoundError):
                os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        error.filename, error.filename2 = os.fspath(path), None
        raise
    finally:
        with contextlib.suppress(OSError):
            os.remove(draft)
