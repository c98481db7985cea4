"""What a game is worth to a seat, for the bots. It asks the rules in force, and knows none by name.

Values are in points of score. The weights were tuned by play on the base game.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from ._core.game import (
    Game,
    asks_of,
    kept_by,
    legal_actions,
    score_of,
    score_with,
    usual_placements,
    with_turn_and_hand,
)
from ._core.turn import advance
from ._loading.assembly import rules_of
from ._model.actions import Action
from ._model.tiles import Tile

LONGEST_LINE = 60  # a plugin's action could otherwise be repeated for ever
_TRIES = 3  # of the choices of a waiting bonus or question, when it looks ahead
_MOST_TRIED = 1500  # actions, in a search of the last turn
_FADING_TURNS = 6  # what is kept for later is worth less and less over so many last turns

_ANY_POINT = 0.2  # a point of food or shelter, beside what it scores
_TOKEN = 0.3  # a little less than the least that using one gains
_BONUS = 1.6  # one that a later placement would earn
_NEXT_PLACEMENT = 0.5  # the share of its worth that counts
_FROM_THE_POOL = 0.7  # the share of that for a tile that is still to be taken
_ROOM = 0.9  # for the square root of the number of placements
_DENIAL = 0.15  # the share of a pool tile's worth to the next rival, for taking it away
_SPREAD = 2.4  # how far one total may outgrow the other, for the square root of the turns that are left


def team_of(game: Game, seat: int) -> tuple[int, ...]:
    return next(team for team in game.teams if seat in team)


def outcome(game: Game, seat: int) -> float:
    """From -1 for a loss to 1 for a win that no rival shares, and 0 until the game is over."""
    if not game.is_over:
        return 0
    winners = game.winners
    return 1 / len({team_of(game, winner) for winner in winners}) if seat in winners else -1


def _some(legal: Sequence[Action]) -> Sequence[Action]:
    """A few actions, evenly spread over a list. `skip` is last, and is left out of a long one."""
    return legal if len(legal) <= _TRIES else legal[-2 :: -(len(legal) // _TRIES + 1)]


class Judge:
    """Values the games that follow one decision, for a seat and its team."""

    def __init__(self, game: Game, seat: int) -> None:
        self.game, self.seat, self.team = game, seat, team_of(game, seat)
        self.rivals = [other for other in game.active if other not in self.team]
        turns_left = (len(game.stack) + len(game.pool)) / (2 * len(game.active))  # two tiles to a turn
        self._has_a_turn = min(1, turns_left)
        self._fading = min(1, max(0, turns_left - 1) / _FADING_TURNS)
        self._growth = round(_SPREAD * math.sqrt(turns_left))
        self._worth = rules_of(game).counters
        # What the games of one decision share.
        self._values: dict[tuple[int, int, int], tuple[float, float]] = {}
        self._placements: dict[object, dict[Tile, list[float]]] = {}
        self._first_to_wait: dict[tuple[str, ...], tuple[Game, Game, float]] = {}
        self._rooms: dict[int, float] = {}
        self._endings: dict[object, float] = {}
        self._tried = 0

    # Points.

    def standing(self, game: Game) -> float:
        return sum([self.standing_of(game, member) for member in self.team])

    def standing_of(self, game: Game, seat: int) -> float:
        player = game.players[seat]
        kept = _TOKEN * len(player.held)
        for name, count in player.counters.items():
            kept += self._worth[name] * count
        now, later = self._points(seat, player.food, player.shelter)
        return score_of(game, seat) + later - now + self._fading * kept

    def _points(self, seat: int, food: int, shelter: int) -> tuple[float, float]:
        """What two totals score now, and what they are worth, given that either may yet grow more.

        Under the base game's rule that is a smooth minimum, which sharpens as the tiles run out.
        """
        key, game, growth = (seat, food, shelter), self.game, self._growth
        if key not in self._values:
            now = score_with(game, seat, food, shelter)
            others = score_with(game, seat, food + 2 * growth, shelter) + score_with(
                game, seat, food, shelter + 2 * growth
            )
            self._values[key] = now, (now + others) / 3 + _ANY_POINT * (food + shelter)
        return self._values[key]

    # Waiting bonuses and questions.

    def payoff(self, game: Game) -> float:
        """The standing, with waiting bonuses worth what they paid when the same ones first waited."""
        value = self.standing(game)
        if not game.waiting:
            return value
        if game.waiting not in self._first_to_wait:
            resolved = self._resolved(game)
            self._first_to_wait[game.waiting] = game, resolved, self.standing(resolved) - value
        return value + self._first_to_wait[game.waiting][2]

    def prospects(self, game: Game) -> float:
        """The whole value of a game, once each waiting bonus is resolved as pays most."""
        first, resolved, _ = self._first_to_wait.get(game.waiting, (None, game, 0))
        game = resolved if first is game else self._resolved(game)
        return self.standing(game) + self.side_effects(game)

    def _resolved(self, game: Game) -> Game:
        for _ in range(LONGEST_LINE):
            if not game.waiting or game.seat != self.seat:
                break
            game = max([advance(game, action) for action in _some(legal_actions(game))], key=self.standing)
        return game

    def answered(self, game: Game, luck: float) -> Game:
        """The game once this turn's questions have answers: this seat's best, and the others' by `luck`."""
        for _ in range(LONGEST_LINE):
            if not asks_of(game) or (game.round, game.turn) != (self.game.round, self.game.turn):
                break
            legal = legal_actions(game)
            if game.seat == self.seat:
                game = max([advance(game, action) for action in _some(legal)], key=self.prospects)
            else:
                game = advance(game, legal[int(luck * len(legal))])
        return game

    # The next placements.

    def side_effects(self, game: Game) -> float:
        """The change in the team's room, less the average change in its rivals'."""
        value = -0.5 * self._has_meddled(game) if len(self.team) > 1 else 0.0
        for seat in game.active:
            if self._may_change_room(game, seat):
                if seat not in self._rooms:
                    self._rooms[seat] = self.room(self.game, seat)
                weight = 1 if seat in self.team else -1 / len(self.rivals)
                value += weight * (self.room(game, seat) - self._rooms[seat])
        if game.pool is not self.game.pool and self.rivals:
            rival = min(self.rivals, key=lambda other: (other - self.seat) % len(game.players))
            worths = self._worths(self.game, rival, self.game.pool)
            gone = [tile for tile in self.game.pool if tile not in game.pool]
            value += _DENIAL * sum([max(worths[tile], default=0) for tile in gone])
        return value

    def room(self, game: Game, seat: int) -> float:
        """A share of a seat's best next placement, and a little for each, which is most for the first few."""
        hand = game.players[seat].hand
        will_refill = seat == self.seat and len(hand) < self.game.hand_size
        pool = self.game.pool if will_refill else ()  # what is dealt after this decision is only a guess
        worths = self._worths(game, seat, hand + pool)
        own = [worth for tile in dict.fromkeys(hand) for worth in worths[tile]]
        best = max(own, default=0)
        best += _FROM_THE_POOL * (max([best, *(worth for tile in pool for worth in worths[tile])]) - best)
        return self._has_a_turn * (_NEXT_PLACEMENT * best + _ROOM * math.sqrt(len(own)))

    def _worths(self, game: Game, seat: int, tiles: tuple[Tile, ...]) -> dict[Tile, list[float]]:
        """For each tile, what its placements are worth by the numbers that are printed on their cells."""
        player = game.players[seat]
        board_state = seat, player.occupied, player.tiles[-1:], player.token_cells, player.used
        known = self._placements.setdefault(board_state, {})
        new = tuple([tile for tile in tiles if tile not in known])
        if not new:
            return known
        per_food, per_shelter = self._rates(seat)
        holding = with_turn_and_hand(game, seat, new)
        connecting = holding.connecting
        known |= {tile: [] for tile in new}
        for place in usual_placements(holding):
            worth = 0.0
            for half, cell in (place.tile.first, place.first), (place.tile.second, place.second):
                square = player.board[cell]
                if cell in connecting[half]:
                    worth += per_food * square.food + _BONUS
                if square.upper:
                    worth += per_shelter * (square.upper if cell in player.unclaimed else square.lower)
            known[place.tile].append(worth)
        return known

    def _rates(self, seat: int) -> tuple[float, float]:
        """What a point of food and one of shelter are worth. For another seat, a rough figure will do."""
        if seat != self.seat:
            return 0.5 + _ANY_POINT, 0.5 + _ANY_POINT
        food, shelter = self.game.players[seat].food, self.game.players[seat].shelter
        _, worth = self._points(seat, food, shelter)
        (_, with_food), (_, with_shelter) = (
            self._points(seat, food + 3, shelter),
            self._points(seat, food, shelter + 3),
        )
        return (with_food - worth) / 3, (with_shelter - worth) / 3

    def _may_change_room(self, game: Game, seat: int) -> bool:
        """Most actions leave most seats' hands and boards alone. One's own token may open more cells."""
        old, new = self.game.players[seat], game.players[seat]
        is_same = new.hand is old.hand and new.occupied is old.occupied and new.unclaimed is old.unclaimed
        return not is_same or new.used is not old.used

    def _has_meddled(self, game: Game) -> bool:
        """Whether a partner's hand or board has been touched, whose harm may show only later."""
        pairs = [(self.game.players[s], game.players[s]) for s in self.team if s != self.seat]
        return any((old.hand, old.occupied) != (new.hand, new.occupied) for old, new in pairs)

    # The end of the game.

    def may_end(self, afters: Sequence[Game]) -> bool:
        """Whether this turn may be the last, given the game after each action."""
        rules, game = rules_of(self.game), afters[-1]
        endings = [ending for ending in rules.endings if ending.at_once or not self.game.upcoming]
        if endings and not self.game.stack:  # the rest of the turn may use up the pool
            for _ in range(LONGEST_LINE):
                if not self._is_own_move(game):
                    break
                game = advance(game, legal_actions(game)[-1])
        return any(g.is_over or any(ending.reached(g) for ending in endings) for g in (game, *afters))

    def _is_own_move(self, game: Game) -> bool:
        return not game.is_over and (game.seat, game.round) == (self.seat, self.game.round)

    def best_outcome(self, game: Game, depth: int = 0) -> float:
        """The best that the seat's own moves can bring about in this turn."""
        if not self._is_own_move(game):
            return outcome(game, self.seat)
        # Lines that differ only in which tiles are where, or on another's board, are taken to end alike.
        me, points = game.me, [(player.food, player.shelter) for player in game.players]
        kept = *me.counters.items(), *kept_by(game, None).items(), *kept_by(game, self.seat).items()
        key = (
            game.step,
            game.waiting,
            asks_of(game),
            game.scores,
            me.occupied,
            me.held,
            len(me.hand),
            *points,
            *kept,
        )
        if key not in self._endings:
            self._endings[key] = -1  # as is any line that there is no time to try
            for action in legal_actions(game) if depth < LONGEST_LINE else ():
                if self._endings[key] == 1 or self._tried == _MOST_TRIED:
                    break
                self._tried += 1
                self._endings[key] = max(
                    self._endings[key], self.best_outcome(advance(game, action), depth + 1)
                )
        return self._endings[key]
