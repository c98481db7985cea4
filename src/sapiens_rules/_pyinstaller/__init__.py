"""Tells PyInstaller, through its entry point, where this library's hook is."""

from pathlib import Path


def hook_folders() -> list[str]:
    return [str(Path(__file__).parent)]
