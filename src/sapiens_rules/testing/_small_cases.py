"""The small cases that can be listed in full: ties, counters, tokens, waiting bonuses and neighbourhoods."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, combinations_with_replacement, permutations, product
from typing import Any, NamedTuple

from .._api.arguments import assembly_of
from .._api.state import Ruleset
from .._core import definitions as d
from .._core.tables import BASE
from .._loading.assembly import Assembly
from .._model.actions import UseToken
from .._model.cells import Cell
from .._model.errors import listed
from .._model.tiles import Tile
from .._model.words import Word
from ._examples import Position, board_of
from ._search import seatings

_MOST_TIED = 6  # seats, whose patterns number 4,683
_COUNTS = range(7)


class Family(NamedTuple):
    """Cases of one kind. Each is a position, from which the legal actions are tried."""

    text: str
    keys: Sequence[Any]
    position: Callable[[Any], Position | None]  # None if these rules have no such case
    usual: int | None = None  # how many a default check tries, if not all
    moves: int = 1  # how far each is played


def families(rules: Ruleset, one_hand: bool) -> list[Family]:
    """With `one_hand`, a neighbourhood is tried with every kind of tile at once, in an overfull hand."""
    table = _Table(rules)
    return [
        table.ties(),
        table.counters(),
        table.pairs(),
        table.tokens(),
        _Neighbourhoods(table, one_hand).family(),
    ]


class _Table:
    """The position that most cases change: a tribe that shows every scene, and a hand that can extend it."""

    def __init__(self, rules: Ruleset) -> None:
        self.ruleset, self.rules, self.counts = rules, assembly_of(rules), seatings(rules)
        self.players = next((count for count in self.counts if count > 1), 1)
        self.hand_size = self.rules.hand_sizes[self.players][0]
        self.after_placing = next(step.name for step in self.rules.steps.values() if step.is_after_placing)

    def of_base(self, kind: type[d.Definition]) -> list[str]:
        """Only a house rule knows the limits of its own things."""
        return [name for name, entry in self.rules.registry[kind].items() if entry.plugin == BASE]

    def seats(self, first: Position, others: Position) -> list[Position]:
        return [first, *[others] * (self.players - 1)]

    def position(self, moment: Position | None = None, **mine: object) -> Position:
        scenes, columns = self.rules.scenes, range(0, len(self.rules.scenes), 2)
        ring = [self.tile(a, b) for a, b in zip(scenes, (*scenes[1:], scenes[0]), strict=True)]
        laid = [f"{ring[x]} {Cell.at(x, 0)} {Cell.at(x + 1, 0)}" for x in columns[:13]]
        rows = [f"F{food} F{food + 1} " * len(laid) for food in (1, 3)] + ["P1 P2 " * len(laid)]
        hand, pool = [*map(str, ring[1::2])], [*map(str, ring)][: self.rules.pool_size]
        me = {
            "board": "\n".join(rows),
            "tiles": laid,
            "hand": hand[: self.hand_size],
            "food": 2,
            "shelter": 3,
        }
        other = {"board": "F1 F1\nP1 P1", "tiles": [f"{ring[0]} a1 b1"], "hand": hand[:1]}
        table = {"round": 2, "pool": pool[:2], "stack": pool, "players": self.seats(me | mine, other)}
        return table | ({"moment": moment} if moment else {})

    def tile(self, a: str, b: str) -> Tile:
        return self.rules.tiles.ordered(Tile(a, b))

    def waiting(self, *scenes: str) -> Position:
        return {"step": self.after_placing, "waiting": [*scenes]}

    def ties(self) -> Family:
        def position(ranks: tuple[int, ...]) -> Position:
            totals = [(rank, 9 + seat)[:: 1 if seat % 2 else -1] for seat, rank in enumerate(ranks)]
            seats = [{"board": "P1", "food": food, "shelter": shelter} for food, shelter in totals]
            return {"turn": len(ranks) - 1, "upcoming": [], "players": seats}

        counts = [count for count in self.counts if count <= _MOST_TIED]
        rankings = (ranks for count in counts for ranks in product(range(count), repeat=count))
        keys = [ranks for ranks in rankings if len({*ranks}) == max(ranks) + 1]
        return Family(
            f"patterns of ties in the last turn, with {listed(counts)} players", keys, position, 100, 8
        )

    def counters(self) -> Family:
        def position(key: tuple[str, int, list[str]]) -> Position:
            name, amount, waiting = key
            return self.position(self.waiting(*waiting), counters={name: amount}, held=[*self.rules.scenes])

        names = self.of_base(d.Counter)
        moves = self.rules.bonuses.values()
        numbered = [m.name for m in moves if any(type(s) is range or s is Word.NUMBER for s in m.takes)]
        keys = [*product(names, _COUNTS, [[], *([scene] for scene in numbered)])]
        text = (
            f"cases of 0 to 6 on each counter ({listed(names)}), with every token, "
            "and with each bonus that takes a number"
        )
        return Family(text, keys, position)

    def pairs(self) -> Family:
        def position(key: tuple[str | None, tuple[str, ...]]) -> Position | None:
            token, waiting = key
            used = [scene for scene in scenes[:3] if scene != token][:2]
            if token is None:
                return self.position(self.waiting(*waiting), held=[*scenes[3:]], used=used)
            state = self.ruleset.from_position(self.position(held=[token], used=used))
            if UseToken(token) not in state.legal_actions():
                return None
            try:
                after = state.apply(UseToken(token))
            except Exception:  # the check reports it, when it uses the token from this position
                return state.to_position()
            moment = (position := after.to_position()).get("moment", {})
            return position | {"moment": moment | self.waiting(*after.waiting, *waiting)}

        scenes, bonuses = self.rules.scenes, list(self.rules.bonuses)
        keys: list[object] = [(None, pair) for pair in combinations_with_replacement(bonuses, 2)]
        keys += [(token, (bonus,)) for token in scenes for bonus in bonuses]
        return Family(
            "pairs of a waiting bonus with another, or with a token used earlier in the turn", keys, position
        )

    def tokens(self) -> Family:
        def position(key: tuple[tuple[str, ...], Position | None]) -> Position:
            piles, moment = key
            by_pile = {
                name: [s for s, pile in zip(scenes, piles, strict=False) if pile == name] for name in names
            }
            unclaimed = {str(Cell.at(x, 1)): scene for x, scene in enumerate(by_pile.pop("unclaimed"))}
            board = "F1 F1 F1 F1" + " #" * len(scenes) + "\nW W W W" + " W" * len(scenes)
            tiles = {"tiles": [f"{self.tile(*scenes[:2])} a1 b1"], "hand": [str(self.tile(*scenes[1:3]))]}
            return self.position(moment, board=board, unclaimed=unclaimed, **by_pile, **tiles)

        scenes, names = self.rules.scenes[:10], ("unclaimed", "held", "used")
        taking = [move.name for move in self.rules.bonuses.values() if Word.SCENE in move.takes]
        moments = [None, self.waiting(), *map(self.waiting, taking)]
        text = (
            f"cases of {len(scenes)} tokens, each unclaimed, held or used: before placing, after it, "
            "and at each bonus that takes a token"
        )
        return Family(text, [*product(product(names, repeat=len(scenes)), moments)], position, 12)


# A tile's two cells, and each of their six neighbours with the cell that completes a tile there.
_OWN = (2, 2), (3, 2)
_AROUND = (
    ((2, 1), (2, 0)),
    ((1, 2), (0, 2)),
    ((2, 3), (2, 4)),
    ((3, 1), (3, 0)),
    ((4, 2), (5, 2)),
    ((3, 3), (3, 4)),
)
_FAR = (0, 0), (1, 0)
_EMPTY, _ABANDONED = "", "-"


class _Square(NamedTuple):
    """What one of the tile's own cells is."""

    word: str
    token: str = ""
    piece: str = ""


class _Neighbourhoods:
    """Two cells with all that can be on them and beside them, and every kind of tile to place there."""

    def __init__(self, table: _Table, one_hand: bool) -> None:
        self.table, rules = table, table.rules
        alike = sorted(_alike_scenes(rules), key=len, reverse=True)
        self.scenes = [*alike[0][:2], *(scenes[0] for scenes in alike[1:])]
        self.twins = dict(permutations(alike[0][:2], 2)) if len(alike[0]) > 1 else {}
        halves = {*self.scenes, *(name for name in rules.halves if name not in rules.scenes)}
        tiles = [table.tile(a, b) for a, b in combinations(self.scenes, 2)]
        tiles += [tile for tile in rules.added_tiles if {*tile.halves} <= halves and tile not in tiles]
        self.tile_with = {half: tile for tile in reversed(tiles) for half in tile.halves}
        self.tiles, size = [*map(str, tiles)], len(tiles) if one_hand else table.hand_size
        self.hands = [self.tiles[at : at + size] for at in range(0, len(tiles), size)]
        self.squares = [
            *(_Square(f"{letter.upper()}2") for letter in ("P", "F", *rules.terrains)),
            *(_Square("C7/3", token) for token in ("", *self.scenes)),
            *(_Square("#"), _Square("W"), *(_Square("F2", piece=piece) for piece in table.of_base(d.Piece))),
        ]

    def family(self) -> Family:
        halves = [name for name in self.table.rules.halves if name in self.tile_with]
        text = (
            "neighbourhoods of a placement, up to symmetry. Each of its cells is any terrain, a cave with or "
            "without a token, or under a piece. Each cell beside it is empty, abandoned, or one of "
            f"{listed(halves)}, which stand for all that the rules treat alike. "
            f"The tiles are {listed(self.tiles)}"
        )
        return Family(text, _Keys([_EMPTY, _ABANDONED, *halves], self), self.position, 150)

    def position(self, key: tuple[tuple[str, ...], str, tuple[_Square, _Square], int, int]) -> Position:
        """`turning` picks one of the eight ways round for the board, so that every direction is tried."""
        around, far, own, hand, turning = key

        def cell(spot: tuple[int, int]) -> Cell:
            x, y = 5 - spot[0] if turning & 1 else spot[0], 4 - spot[1] if turning & 2 else spot[1]
            return Cell.at(y, x) if turning & 4 else Cell.at(x, y)

        words = {cell(own_spot): square.word for own_spot, square in zip(_OWN, own, strict=True)}
        words[cell(_OWN[1])] = words[cell(_OWN[1])].replace("2", "3")  # so that the two earn differently
        me: Position = {"tiles": [], "abandoned": [], "hand": self.hands[hand]}
        for thing, spots in zip((*around, far), (*_AROUND, _FAR), strict=True):
            if thing != _EMPTY:
                half = self.scenes[0] if thing == _ABANDONED else thing
                tile = self.tile_with[half]
                first, second = map(cell, spots if tile.first == half else spots[::-1])
                words |= {first: self._ground(tile.first), second: self._ground(tile.second)}
                me["abandoned" if thing == _ABANDONED else "tiles"].append(f"{tile} {first} {second}")
        width, height = (5, 6) if turning & 4 else (6, 5)
        rock = {Cell.at(x, y): "#" for x in range(width) for y in range(height)}
        squares = {str(cell(spot)): square for spot, square in zip(_OWN, own, strict=True)}
        me["unclaimed"] = {name: square.token for name, square in squares.items() if square.token}
        me["pieces"] = {name: square.piece for name, square in squares.items() if square.piece}
        moment = {
            "step": self.table.rules.first_step.name,
            "overfull": len(me["hand"]) > self.table.hand_size,
        }
        return {
            "players": self.table.seats(me | {"board": board_of(rock | words)}, {"board": "P1"}),
            "moment": moment,
        }

    def _ground(self, half: str) -> str:
        terrains, letters = self.table.rules.halves[half].lies_on, self.table.rules.terrains.items()
        words = {"forest": "F1", "plains": "P1", "rock": "#"} | {name: f"{c.upper()}1" for c, name in letters}
        return next((word for name, word in words.items() if name in terrains), "W")


def _alike_scenes(rules: Assembly) -> list[list[str]]:
    """The scenes in groups that no `Half` and no restriction's `halves` tell apart."""
    restrictions = [entry.definition for entry in rules.registry[d.Restriction].values()]
    groups: dict[object, list[str]] = {}
    for name in rules.scenes:
        others = frozenset(rules.halves[name].matches) - {name}
        key = name if name in rules.registry[d.Half] else (others, *(name in r.halves for r in restrictions))
        groups.setdefault(key, []).append(name)
    return list(groups.values())


class _Keys(Sequence[Any]):
    """Each arrangement of neighbours that is the least of its images, with each pair of cells and each hand.

    The images are those by the two mirrors, and by exchanging the two scenes that stand for alike ones.
    """

    def __init__(self, things: list[str], owner: _Neighbourhoods) -> None:
        self.arrangements: list[tuple[tuple[str, ...], str]] = []
        for around in product(things, repeat=len(_AROUND)):
            if all(around <= image for image in _images(around, owner.twins)):
                # With no living neighbour, a tile elsewhere decides whether this extends, opens or restarts.
                is_alone = {*around} <= {_EMPTY, _ABANDONED}
                fars = (_EMPTY, _ABANDONED, owner.scenes[0]) if is_alone else (_EMPTY,)
                self.arrangements += [(around, far) for far in fars]
        pairs = [(a, b) for a, b in product(owner.squares, repeat=2) if not a.word[0] == b.word[0] == "C"]
        self.rest = [*product(pairs, range(len(owner.hands)))]

    def __len__(self) -> int:
        return len(self.arrangements) * len(self.rest)

    def __getitem__(self, index: Any) -> Any:
        arrangement, rest = divmod(index, len(self.rest))
        return *self.arrangements[arrangement], *self.rest[rest], (arrangement + rest) % 8


def _images(around: tuple[str, ...], twins: dict[str, str]) -> Iterator[tuple[str, ...]]:
    for things in around, tuple([twins.get(thing, thing) for thing in around]):
        left, right = things[:3], things[3:]
        yield from (right + left, left[::-1] + right[::-1], right[::-1] + left[::-1], things)
