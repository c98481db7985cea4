"""The verbs that move things about: tiles, markers, pieces, tokens and boards."""

from __future__ import annotations

from typing import Literal, Self

from .._model import events
from .._model.board import Board
from .._model.board_text import parse_board
from .._model.cells import Cell
from .._model.errors import PluginError, listed, quote
from .._model.tiles import OUT, PLAIN, POOL, STACK, Holder, Marker, Pile, Placement, Tile, without
from .counting import Counting, with_value
from .placements import shape_misfit
from .player import Player
from .reading import known, nested


class Handling(Counting):
    __slots__ = ()

    def move(self, tile: Tile, source: Pile, target: Pile, *, top: bool = False) -> Self:
        """Move a `tile` from a `source` to a `target`: a seat's hand, the `POOL` or the discards (`OUT`).

        The target may also be the `STACK`, at its bottom unless `top`. A marker stays on the tile while it is
        in the pool or a hand, and otherwise returns to its owner.
        """
        game = self._copy()
        game._set_pile(source, without(self._holding(source, tile), tile))
        game._receive((tile,), target, top)
        return game._tell(events.TileMoved, self._seat, tile, source, target, self._cause)

    def deal(self, count: int = 1, target: Pile = POOL, *, at_once: bool = False) -> Self:
        """Deal `count` tiles from the top of the stack to a `target`, as far as the stack goes.

        Reactions follow each tile, or with `at_once` wait until all have arrived.
        """
        if target == STACK:
            raise PluginError("cannot deal to the stack; deal to the pool, a seat, or out")
        game = self
        for size in (count,) if at_once else (1,) * count:
            if size > 0 and (dealt := game._deck[game._dealt : game._dealt + size]):
                game = game._copy()
                game._dealt += len(dealt)
                game._receive(dealt, target)
                for tile in dealt if game._is_heard(events.TileMoved) else ():
                    game = game._tell(events.TileMoved, game._seat, tile, STACK, target, game._cause)
        return game

    def shuffle(self) -> Self:
        """Shuffle the stack, with the game's own die."""
        game, stack = self._copy(), list(self.stack)
        for last in range(len(stack) - 1, 0, -1):
            other = game._below(last + 1)
            stack[last], stack[other] = stack[other], stack[last]
        game._set_pile(STACK, tuple(stack))
        return game._changed("stack")

    def put_away(self, count: int) -> Self:
        """Remove `count` tiles unseen from the top of the stack. A negative count brings the latest back."""
        game, tiles = self._copy(), self._removed + self.stack
        edge = max(0, len(self._removed) + count)
        game._removed = tiles[:edge]
        game._set_pile(STACK, tiles[edge:])
        return game._changed("stack")

    def mark(self, tile: Tile, holder: Holder, kind: str = PLAIN) -> Self:
        """Put one of the acting seat's markers of a `kind` on an unmarked `tile` that a `holder` has."""
        tiles = self._holding(holder, tile)
        if tile.marker or self.markers_left(kind) < 1:
            raise PluginError(
                f"cannot mark {tile}: " + ("it has a marker" if tile.marker else "none is left")
            )
        marked, game = Tile(tile.first, tile.second, Marker(self._seat, kind)), self._copy()
        game._set_pile(holder, _swapped(tiles, tile, marked))
        return game._tell(events.Marked, self._seat, marked, holder, self._cause)

    def unmark(self, tile: Tile, holder: Holder) -> Self:
        """Return the marker on a `tile` that a `holder` has to its owner."""
        tiles, game = self._holding(holder, tile), self._copy()
        if not tile.marker:
            raise PluginError(f"cannot unmark {tile}: it has no marker")
        game._set_pile(holder, _swapped(tiles, tile, tile.unmarked))
        return game._tell(events.Unmarked, self._seat, tile, holder, self._cause)

    def put(self, piece: str, seat: int, cell: Cell) -> Self:
        """Put a `piece` on an empty `cell` of a `seat`'s board."""
        known("Piece", piece, self._rules.pieces)
        game, seat = self._copy(), self._whose(seat)
        player = game._edit(seat)
        board = player._board
        if (
            cell not in board.cells
            or cell in player.occupied
            or cell in board.rock
            or cell in board.waterfalls
        ):
            raise PluginError(
                f"cannot put a {piece} on p{seat}'s {cell}: it is no empty plains, forest or cave"
            )
        player._pieces = {**player._pieces, piece: player._pieces.get(piece, 0) | cell._bit}
        return game._tell(events.PiecePut, self._seat, piece, seat, cell, self._cause)

    def remove(self, piece: str, seat: int, cell: Cell) -> Self:
        """Take a `piece` off a `cell` of a `seat`'s board."""
        game, seat = self._copy(), self._whose(seat)
        player = game._edit(seat)
        if cell not in player.cells_with(piece):
            raise PluginError(f"cannot remove a {piece} from p{seat}'s {cell}: there is none")
        player._pieces = with_value(player._pieces, piece, player._pieces[piece] ^ cell._bit, 0)
        return game._tell(events.PieceRemoved, self._seat, piece, seat, cell, self._cause)

    def win_token(self, scene: str, *, seat: int | None = None) -> Self:
        """Make a seat's unclaimed or used token of a `scene` held."""
        player = self._players[seat := self._whose(seat)]
        if scene not in player._unclaimed and scene not in player._used:
            raise PluginError(f"cannot win the token {quote(scene)}: p{seat} has none unclaimed or used")
        return self.move_token(scene, "held", seat=seat)

    def lose_token(self, scene: str, *, seat: int | None = None) -> Self:
        """Make a seat's held token of a `scene` used, with no effect.

        It does not count as the turn's token.
        """
        if scene not in self._players[seat := self._whose(seat)]._held:
            raise PluginError(f"cannot lose the token {quote(scene)}: p{seat} does not hold it")
        return self.move_token(scene, "used", seat=seat)

    def move_token(
        self,
        scene: str,
        to: Cell | Literal["held", "used", "out"],
        *,
        seat: int | None = None,
        cause: str = "",
    ) -> Self:
        """Move a seat's token of a `scene` from wherever it is `to` a place: held, used, out of the game, or
        unclaimed on a cave or waterfall. A token that lies there already changes places with it."""
        if scene not in self._rules.scenes:
            known("Scene", scene, dict.fromkeys(self._rules.scenes))
        game, seat = self._copy(), self._whose(seat)
        player = game._edit(seat)
        if to not in ("held", "used", OUT):
            if not isinstance(to, Cell) or to not in player._board.token_places or to in player.occupied:
                raise PluginError(
                    f'a token goes to "held", "used", "out" or an empty cave or waterfall, not {quote(to)}'
                )
            if (other := player.token_on(to)) not in (None, scene):
                piles = {"held": player._held, "used": player._used}
                was = next((name for name, tokens in piles.items() if scene in tokens), OUT)
                game._set_token(player, str(other), player._unclaimed.get(scene, was))
        game._set_token(player, scene, to)
        if to in ("held", "used"):
            return game._tell(
                events.TokenWon if to == "held" else events.TokenLost, seat, scene, cause or self._cause
            )
        return game._changed("tokens", seat)

    def abandon(self, *, seat: int | None = None) -> Self:
        """Make a seat's living tiles abandoned, if it has any."""
        if not self._players[seat := self._whose(seat)]._tiles:
            return self
        game = self._copy()
        player = game._edit(seat)
        player._set_tiles((), player._abandoned + player._tiles)
        return game._tell(events.Abandoned, seat, self._cause)

    def lift(self, placed: Placement, target: Pile = OUT, *, seat: int | None = None) -> Self:
        """Take a living or abandoned tile off a seat's board, where it is `placed`, to a `target`."""
        game, seat = self._copy(), self._whose(seat)
        player = game._edit(seat)
        if placed not in player._tiles + player._abandoned:
            raise PluginError(f"cannot lift {quote(placed)}: it is not among p{seat}'s tiles or abandoned")
        living, abandoned = ([p for p in part if p != placed] for part in (player._tiles, player._abandoned))
        player._set_tiles(living, tuple(abandoned))
        game._receive((placed.tile,), target)
        return game._changed("board", seat)

    def lay(
        self, placed: Placement, source: Pile, *, abandoned: bool = False, seat: int | None = None
    ) -> Self:
        """Put a tile from a `source` on empty cells of a seat's board, as `placed`, living or `abandoned`.

        No placement rule is asked, and it earns nothing.
        """
        game, seat = self._copy(), self._whose(seat)
        tile, first, second = placed
        game._set_pile(source, without(self._holding(source, tile), tile))
        player = game._edit(seat)
        problem: str | None = shape_misfit(player._board.cells, tile, first, second)
        if problem or any(cell in player.occupied | player.token_cells for cell in (first, second)):
            raise PluginError(f"cannot lay {placed}: {problem or 'a tile, piece or token is in the way'}")
        new = (Placement(tile.unmarked, first, second),)
        living, dead = (
            player._tiles + (() if abandoned else new),
            player._abandoned + (new if abandoned else ()),
        )
        player._set_tiles(living, dead)
        return game._changed("board", seat)

    def set_board(self, board: Board | str, *, seat: int | None = None) -> Self:
        """Give a seat another `board`, or the text of one, while no tile or piece is on its own.

        The unclaimed tokens move over in reading order, and any that find no place are out of the game.
        """
        game, seat = self._copy(), self._whose(seat)
        player = game._edit(seat)
        if player.occupied:
            raise PluginError(f"cannot change p{seat}'s board while a tile or a piece is on it")
        if not isinstance(board, Board):
            board = parse_board(str(board), "set_board", self._rules.terrains)
        player._set_board(self._rules.tiles, board)
        player._set_unclaimed(dict(zip(player.unclaimed.values(), board.token_places, strict=False)))
        player._set_tiles((), ())
        return game._changed("board", seat)

    def _holding(self, holder: Pile, tile: Tile) -> tuple[Tile, ...]:
        if holder == STACK:
            raise PluginError("the stack is hidden, so no tile can be picked out of it; use deal")
        tiles = self.discarded if holder == OUT else self.tiles(holder)
        if tile not in tiles:
            if type(tile) is not Tile:
                raise PluginError(f"expected a Tile, not {quote(tile)}; make one with Tile.parse")
            raise PluginError(f"{tile} is not in {events.pile_name(holder)}; there are: {listed(tiles)}")
        return tiles

    # The methods below change the game that they are called on, which must be the caller's own copy.

    def _changed(self, what: str, seat: int | None = None) -> Self:
        return self._tell(events.Changed, self._whose(seat), what, self._cause)

    def _set_pile(self, pile: Pile, tiles: tuple[Tile, ...]) -> None:
        if pile == POOL:
            self._pool = tiles
        elif pile == STACK:
            self._deck, self._dealt = tiles, 0
        elif pile == OUT:
            self._discards = nested(tiles)
        else:
            self._edit(pile)._hand = tiles

    def _receive(self, tiles: tuple[Tile, ...], target: Pile, top: bool = False) -> None:
        if target == POOL:
            self._pool += tiles
        elif target == STACK:
            tiles = tuple(tile.unmarked for tile in tiles)
            self._set_pile(STACK, tiles + self.stack if top else self.stack + tiles)
        elif target == OUT:
            for tile in tiles:
                self._discards = self._discards, tile.unmarked
        else:
            self._edit(self._whose(target))._hand += tiles

    def _set_token(self, player: Player, scene: str, place: Cell | str) -> None:
        if scene in player._unclaimed:
            player._set_unclaimed({s: cell for s, cell in player._unclaimed.items() if s != scene})
        elif scene in player._held:
            player._held = without(player._held, scene)
        elif scene in player._used:
            player._used = without(player._used, scene)
        if isinstance(place, Cell):
            player._set_unclaimed({**player._unclaimed, scene: place})
        elif place == "held":
            player._held = self._rules.in_scene_order((*player._held, scene))
        elif place == "used":
            player._used = self._rules.in_scene_order((*player._used, scene))


def _swapped(tiles: tuple[Tile, ...], old: Tile, new: Tile) -> tuple[Tile, ...]:
    at = tiles.index(old)
    return (*tiles[:at], new, *tiles[at + 1 :])
