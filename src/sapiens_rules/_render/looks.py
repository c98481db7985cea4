"""What text and pictures share: each thing's colour and symbol, and the facts to list beside a board."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

from .._engine.game import Game
from .._engine.refusals import duty
from .._engine.rules import Rules
from .._interface.definitions import Half, Piece, Scene
from .._model.errors import printable

_SPARE_COLOURS = ("#8e5bb5", "#d36ba6", "#2a9d8f", "#3d5a9e", "#9aa62b", "#5c4b51")


class Look(NamedTuple):
    colour: str
    symbol: str

    @property
    def rgb(self) -> tuple[int, ...]:
        return tuple(bytes.fromhex(self.colour[1:]))

    @property
    def is_dark(self) -> bool:
        red, green, blue = self.rgb
        return 0.299 * red + 0.587 * green + 0.114 * blue < 140


def look(rules: Rules, name: str, piece: bool = False) -> Look:
    """What the plugin gave, or else a colour that depends on the name alone, and no symbol."""
    registry = rules.registry
    entries = [registry[Piece].get(name)] if piece else [registry[Half].get(name), registry[Scene].get(name)]
    given = [entry.definition for entry in entries if entry]
    spare = _SPARE_COLOURS[crc32(name.encode()) % len(_SPARE_COLOURS)]
    return Look(
        next((d.colour for d in given if d.colour), spare), next((d.symbol for d in given if d.symbol), "")
    )


def seat_name(seat: int, names: Sequence[str]) -> str:
    return f"p{seat} {printable(names[seat])}" if names else f"p{seat}"


def status(game: Game) -> str:
    if not game.is_over:
        return f"Round {game.round}: {duty(game)}"
    winners = " and ".join(f"p{seat}" for seat in game.winners)
    scores = ", ".join(f"p{seat} {score}" for seat, score in enumerate(game.scores))
    return f"Game over: {winners} {'wins' if len(game.winners) == 1 else 'share the win'} (scores: {scores})"


def kept(game: Game, seat: int | None) -> list[str]:
    """The plugins' own data for a seat, or for the table."""
    values = [(name, game._kept[name, seat]) for name in game._rules.memories if (name, seat) in game._kept]
    return [f"{name} {printable(_plain(value))}" for name, value in values]


def _plain(value: object) -> str:
    return f"({', '.join(map(_plain, value))})" if isinstance(value, tuple) else str(value)


def points(game: Game, seat: int) -> list[str]:
    player = game.players[seat]
    counters = [f"{name} {count}" for name, count in sorted(player.counters.items())]
    return [f"food {player.food}", f"shelter {player.shelter}", *counters, *kept(game, seat)]
