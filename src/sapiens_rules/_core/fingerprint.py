"""What tells one ruleset from another."""

from __future__ import annotations

from collections.abc import Mapping
from hashlib import sha256
from typing import NamedTuple

from .plugins import Plugin
from .registry import Registry


class Fingerprint(NamedTuple):
    digest: bytes
    is_complete: bool


def fingerprint(plugins: list[Plugin], options: Mapping[str, object], registry: Registry) -> Fingerprint:
    return Fingerprint(sha256(repr(([p.name for p in plugins], dict(options))).encode()).digest(), True)
