"""A view as one document for a client: what to draw, what to offer, and the words for both."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from .._core.game import Game
from .._core.moves import move_of
from .._core.seats import to_act
from .._core.visibility import preview
from .._formats.results import result_table
from .._loading.assembly import rules_of
from .._model.cells import Cell
from .._model.events import ROUTINE, Event, Points
from .._model.phrases import Phrase
from .._model.tiles import POOL, Holder, Seat, Tile
from .._model.words import Word
from .choices import Choice, Pick, tile_element
from .looks import (
    Look,
    abandoned_phrase,
    cell_with_contents,
    facts_of,
    look,
    printed_value,
    terrain_colour,
    tile_phrase,
    token_phrase,
)
from .rule_text import Topic, help_topics
from .sentences import prompt_phrase
from .svg import ink_on
from .voice import Voice, event_text

Table = dict[str, Any]
AT_THE_START = ""  # in place of a clause, for the points that a record began with
_PROMPTS = {
    "tile": Phrase("pick-tile", "Pick a tile"),
    "cell": Phrase("pick-cell", "Pick a cell"),
    "token": Phrase("pick-token", "Pick a token"),
    "seat": Phrase("pick-seat", "Pick a player"),
    "pool": Phrase("pick-pool", "Pick the pool"),
}
_PICK_BUTTON = Phrase("pick-button", "Pick a button")


class Describer:
    """The game must be a concealed one, so that nothing here can show a secret."""

    def __init__(self, game: Game, voice: Voice) -> None:
        self.game, self.rules = game, rules_of(game)
        # The narrator may have been made for another ruleset.
        self.voice = voice.naming(_distinct_names(voice, len(game.players)), self.rules)
        self.say, self.said = self.voice.say, self.voice.said

    def description(
        self, seat: int | None, choices: Sequence[Choice], events: Sequence[Event], points: Sequence[Points]
    ) -> Table:
        """`events` are those that the seat has seen."""
        game, topics = self.game, help_topics(self.voice)
        return {
            "format": "sapiens-description",
            "version": 1,
            "language": self.voice.language,
            "seat": seat,
            "current_player": None if game.is_over else to_act(game)[0],
            "round": game.round,
            "result": result_table(game),
            "prompt": self.say(prompt_phrase(self.rules, game)),
            "pool": self._pool(),
            "players": [self._player(other, score, points[other]) for other, score in enumerate(game.scores)],
            "choices": [self._choice(choice, topics) for choice in choices],
            "help": [{"section": t.section, "title": t.title, "text": t.text} for t in topics],
            "log": self._lines(events),
        }

    def _lines(self, events: Iterable[Event]) -> list[str]:
        return [event_text(self.voice, e) for e in events if not isinstance(e, ROUTINE)]

    # The table.

    def _pool(self) -> Table:
        size = len(self.game.stack)
        return {
            "element": POOL,
            "label": self.say(Phrase("pool-line", "pool, with {size} in the stack", size=size)),
            "stack_size": size,
            "facts": facts_of(self.game, self.voice, None),
            "tiles": self._tiles(POOL),
        }

    def _player(self, seat: int, score: int, points: Points) -> Table:
        player, parts = self.game.players[seat], self.game.score_parts(seat)
        if sum(parts.values()) != score:  # the result is as it was played, and the rules have changed since
            parts = {}
        if (sum(f for f, _ in points.values()), sum(s for _, s in points.values())) != (
            player.food,
            player.shelter,
        ):
            points = {}
        halves = self._halves(seat)
        cells = [self._cell(seat, cell, halves.get(cell)) for cell in player.board.cells]
        return {
            "element": f"p{seat}",
            "name": self.say(Seat(seat)),
            "colour": self.voice.colour(seat),
            "score": score,
            "food": player.food,
            "shelter": player.shelter,
            "facts": facts_of(self.game, self.voice, seat),
            "score_parts": [{"label": self.say(name), "value": value} for name, value in parts.items()],
            "points": [
                {"label": self._title(clause), "food": food, "shelter": shelter}
                for clause, (food, shelter) in points.items()
            ],
            "board": {"width": player.board.width, "height": player.board.height, "cells": cells},
            "hand": self._tiles(seat),
            "held": [self._token(seat, scene) for scene in player.held],
            "used": [self._token(seat, scene, is_used=True) for scene in player.used],
        }

    def _title(self, clause: str) -> str:
        if clause == AT_THE_START:
            return self.say(Phrase("at-the-start", "At the start"))
        if title := self.rules.registry.titles.get(clause):
            return self.say(Phrase(clause, title))
        return self.say(Phrase("earlier-rule", "An earlier rule"))  # one that an upgrade has removed

    def _cell(self, seat: int, cell: Cell, half: Table | None) -> Table:
        player, square = self.game.players[seat], self.game.players[seat].board[cell]
        scene, piece = player.unclaimed.get(cell), player.pieces.get(cell)
        contents: list[object] = []
        if half:
            contents.append(abandoned_phrase(half["name"]) if half["is_abandoned"] else half["name"])
        contents += filter(None, [scene and token_phrase(scene), piece])
        return {
            "element": f"p{seat}-{cell}",
            "label": self.said(cell_with_contents, seat, cell, square, *contents),
            "cell": str(cell),
            "column": cell.column,
            "row": cell.row,
            "terrain": self._face(str(square.terrain), Look(terrain_colour(self.rules, square.terrain), "")),
            "value": printed_value(square),
            "half": half,
            "token": self._token(seat, scene) if scene else None,
            "piece": self._face(piece, look(self.rules, piece, piece=True)) if piece else None,
        }

    def _halves(self, seat: int) -> dict[Cell, Table]:
        player, halves = self.game.players[seat], {}
        for is_abandoned, tiles in (True, player.abandoned), (False, player.tiles):
            for placed in tiles:
                for (name, cell), partner in zip(placed.halves, (placed.second, placed.first), strict=True):
                    halves[cell] = {**self._face(name), "partner": str(partner), "is_abandoned": is_abandoned}
        return halves

    def _tiles(self, holder: Holder) -> list[Table]:
        return [self._tile(holder, tile) for tile in self.game.tiles(holder)]

    def _tile(self, holder: Holder, tile: Tile) -> Table:
        marker = tile.marker and {"seat": int(tile.marker.owner), "label": self.say(tile.marker)}
        return {
            "element": tile_element(self.game, holder, tile),
            "label": self.said(tile_phrase, tile, holder),
            "halves": [self._face(half) for half in tile.halves],
            "marker": marker,
        }

    def _token(self, seat: int, scene: str, is_used: bool = False) -> Table:
        label = self.said(token_phrase, scene, is_used)
        return {"element": f"p{seat}-token-{scene}", "label": label, "face": self._face(scene)}

    def _face(self, name: str, style: Look | None = None) -> Table:
        colour, symbol = style or look(self.rules, name)
        label = self.voice.word(name)
        return {"name": name, "label": label, "symbol": symbol, "colour": colour, "ink": ink_on(colour)}

    # The choices.

    def _choice(self, choice: Choice, topics: Sequence[Topic]) -> Table:
        events, reveals = preview(self.game, choice.action, self.game.seat)
        return {
            "action": choice.action.to_dict(),
            "label": self.say(choice.label),
            "picks": [self._pick(choice, at) for at in range(len(choice.picks))],
            "preview": self._lines(events),
            "reveals": reveals,
            "topic": next((at for at, topic in enumerate(topics) if choice.clause in topic.clauses), None),
        }

    def _pick(self, choice: Choice, at: int) -> Table:
        pick = choice.picks[at]
        label, prompt = self.say(pick.label), self.say(self._prompt(choice, pick, choice.picks[:at]))
        return {"element": pick.element, "kind": pick.kind, "label": label, "prompt": prompt}

    def _prompt(self, choice: Choice, pick: Pick, earlier: Sequence[Pick]) -> Phrase:
        """What to say while this pick is the next. A placement is a tile, and then a cell for each half."""
        if pick.kind == "tile" and pick.holder == self.game.seat:
            return Phrase("pick-own-tile", "Pick a tile in your hand")
        if pick.kind == "cell" and Word.PLACEMENT in move_of(self.rules, choice.action).takes:
            for number, other in enumerate(reversed(earlier[-2:])):
                if isinstance(other.value, Tile):
                    return Phrase("pick-half", "Pick a cell for {half}", half=other.value.halves[number])
        return _PROMPTS.get(pick.kind, _PICK_BUTTON)


def _distinct_names(voice: Voice, players: int) -> list[str]:
    """A name for each seat, and no two alike, so that no sentence needs a seat's notation."""
    names: list[str] = []
    for seat in range(players):
        given = voice.names[seat] if seat < len(voice.names) else ""
        name = given or voice.say(Phrase("player-number", "Player {number}", number=seat + 1))
        while name in names:
            name += f" ({seat + 1})"
        names.append(name)
    return names
