"""A view as one document for a client: what to draw, what to offer, and the words for both."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from .._core.game import Game
from .._core.moves import move_of
from .._core.placement import first_way
from .._core.player import Player
from .._core.seats import to_act
from .._core.visibility import preview, reveals_to_others
from .._formats.results import result_table
from .._loading.assembly import rules_of
from .._model import events as e
from .._model.actions import Place
from .._model.cells import Cell
from .._model.events import Event, Points
from .._model.phrases import Phrase
from .._model.tiles import POOL, Holder, Pile, Seat, Tile
from .._model.words import Word
from .choices import Choice, tile_element
from .log import Line, Told, Turn, heading_of, last_turns, lines_of, turns_of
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
from .sentences import next_seats, notices, prompt_phrase
from .svg import ink_on
from .voice import Voice

Table = dict[str, Any]
AT_THE_START = ""  # in place of a clause, for the points that a record began with
_PROMPTS = {
    "tile": Phrase("pick-tile", "Pick a tile"),
    "cell": Phrase("pick-cell", "Pick a cell"),
    "token": Phrase("pick-token", "Pick a token"),
    "seat": Phrase("pick-seat", "Pick a player"),
    "pool": Phrase("pick-pool", "Pick the pool"),
}
_PICK_OWN_TILE = Phrase("pick-own-tile", "Pick a tile in your hand")
_PICK_BUTTON = Phrase("pick-button", "Pick a button")


class Describer:
    """The game must be a concealed one, so that nothing here can show a secret."""

    def __init__(self, game: Game, voice: Voice) -> None:
        self.game, self.rules = game, rules_of(game)
        # The narrator may have been made for another ruleset.
        self.voice = voice.naming(_distinct_names(voice, len(game.players)), self.rules)
        self.say, self.said = self.voice.say, self.voice.said

    def description(
        self,
        seat: int | None,
        choices: Sequence[Choice],
        history: Iterable[Told],
        since: int,
        points: Sequence[Points],
    ) -> Table:
        """The log has the moves of the `history` after the first `since`."""
        game, topics = self.game, help_topics(self.voice)
        turns, places = turns_of(self.voice, history, game), game.places
        told = [self._turn(turn, [line for line in turn.lines if line.move > since]) for turn in turns]
        players = [self._player(other, score, points[other]) for other, score in enumerate(game.scores)]
        for other, player in enumerate(players):
            player["place"] = places[other] if places else None
            player["left"] = dict(game.forfeits).get(other)
        return {
            "format": "sapiens-description",
            "version": 2,
            "language": self.voice.language,
            "seat": seat,
            "current_player": None if game.is_over else to_act(game)[0],
            "to_act": list(to_act(game)),
            "next": list(next_seats(game)),
            "teams": [list(team) for team in game.teams],
            "round": game.round,
            "result": result_table(game),
            "prompt": self.say(prompt_phrase(self.rules, game)),
            "notices": [self.say(notice) for notice in notices(game)],
            "pool": self._pool(),
            "players": players,
            "choices": [self._choice(choice, topics) for choice in choices],
            "help": [{"section": t.section, "title": t.title, "text": t.text} for t in topics],
            "log": [text for turn in told for text in turn["lines"]],
            "turns": [turn for turn in told if turn["lines"]],
            "latest": [self._latest(turn) for turn in last_turns(turns, len(game.active))],
        }

    # What has happened.

    def _turn(self, turn: Turn, lines: Iterable[Line]) -> Table:
        heading = self.said(heading_of, turn.round, None if turn.seat is None else Seat(turn.seat))
        return {"seat": turn.seat, "heading": heading, "lines": [line.text for line in lines]}

    def _latest(self, turn: Turn) -> Table:
        changed = (name for line in turn.lines for event in line.events for name in self._changed_by(event))
        news = (line for line in turn.lines if line.is_news)
        return {**self._turn(turn, news), "changed": list(dict.fromkeys(changed))}

    def _changed_by(self, event: Event) -> list[str]:
        """The elements that an event has put where they are now."""
        match event:
            case e.Placed(seat, _, first, second):
                return [f"p{seat}-{first}", f"p{seat}-{second}"]
            case e.PiecePut(board=seat, cell=cell) | e.PieceRemoved(board=seat, cell=cell):
                return [f"p{seat}-{cell}"]
            case e.TokenWon(seat, scene) | e.TokenUsed(seat, scene) | e.TokenLost(seat, scene):
                return [f"p{seat}-token-{scene}"]
            case e.Taken(holder, tile):
                return self._if_there(holder, tile)
            case e.TileMoved(tile=tile, target=pile) | e.Marked(tile=tile, holder=pile):
                return self._if_there(pile, tile)
        return []

    def _if_there(self, pile: Pile, tile: Tile) -> list[str]:
        """Hidden tiles are all alike, so none is marked."""
        holder: Holder | None = POOL if pile == POOL else pile if isinstance(pile, int) else None
        if holder is None or self.voice.is_hidden(tile) or tile not in self.game.tiles(holder):
            return []
        return [tile_element(self.game, holder, tile)]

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
        if any(unexplained(player, points)):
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
        is_last = any(isinstance(event, e.GameEnded) for event in events)
        clause = self._rule_to_know(choice)
        return {
            "action": choice.action.to_dict(),
            "label": self.say(choice.label),
            "picks": [self._pick(choice, at) for at in range(len(choice.picks))],
            "preview": [line.text for line in lines_of(self.voice, events, looks_ahead=True) if line.text],
            "reveals": reveals,
            "can_undo": not (reveals or is_last or reveals_to_others(self.game, choice.action)),
            "topic": next((at for at, topic in enumerate(topics) if clause in topic.clauses), None),
        }

    def _rule_to_know(self, choice: Choice) -> str:
        """To add a tile to a tribe, a player needs to know what it must touch, more than why to place it."""
        way = first_way(self.game)[0] if isinstance(choice.action, Place) else None
        return way.requirements[0].clause if way and way.requirements and not way.starts else choice.clause

    def _pick(self, choice: Choice, at: int) -> Table:
        pick, half = choice.picks[at], self._half_for(choice, at)
        if half:
            prompt = self.said(_half_prompt, half)
        elif pick.kind == "tile" and pick.holder == self.game.seat:
            prompt = self.say(_PICK_OWN_TILE)
        else:
            prompt = self.say(_PROMPTS.get(pick.kind, _PICK_BUTTON))
        names = {"element": pick.element, "kind": pick.kind, "label": self.say(pick.label)}
        return {**names, "prompt": prompt, "half": half and self._face(half)}

    def _half_for(self, choice: Choice, at: int) -> str | None:
        """A placement is a tile, and then a cell for each half."""
        if choice.picks[at].kind == "cell" and Word.PLACEMENT in move_of(self.rules, choice.action).takes:
            for number, other in enumerate(reversed(choice.picks[:at][-2:])):
                if isinstance(other.value, Tile):
                    return other.value.halves[number]
        return None


def unexplained(player: Player, points: Points) -> tuple[int, int]:
    """The food and the shelter that a breakdown by clause does not account for."""
    food = sum(food for food, _ in points.values())
    shelter = sum(shelter for _, shelter in points.values())
    return player.food - food, player.shelter - shelter


def _half_prompt(half: str) -> Phrase:
    return Phrase("pick-half", "Pick a cell for {half}", half=half)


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
