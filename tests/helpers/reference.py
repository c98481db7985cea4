"""The rules again, slowly and plainly, with nothing from the library. Cells, tiles and actions are text."""

from functools import cache

STEAK_FOOD = {0: 0, 1: 1, 2: 3, 3: 5, 4: 7}
READINGS = {
    "bonus_per": "half",
    "picking_on_caves": "any",
    "restart_matches": False,
    "token_rescues": False,
    "picking_token_food": False,
    "first_round_tokens": True,
    "bear_counts_abandoned": False,
    "mountain_anywhere": False,
    "mountain_drop_refilled": True,
}


@cache
def halves(tile):
    return tile.partition("!")[0].split("/")


def marker(tile):
    return int(tile.partition("!p")[2]) if "!" in tile else None


def place_of(cell):
    return int(cell[1:]), cell[0]


@cache
def neighbours(cell):
    """C6."""
    row, column = place_of(cell)
    steps = (0, 1), (0, -1), (1, 0), (-1, 0)
    return [f"{chr(ord(column) + right)}{row + down}" for right, down in steps]


def covered(placements):
    cells = {}
    for text in placements:
        tile, *places = text.split()
        cells.update(zip(places, halves(tile), strict=True))
    return cells


class Player:
    def __init__(self, table):
        rows = [line.split() for line in table["board"].splitlines() if line.strip()]
        self.board = {
            f"{chr(97 + x)}{y}": word for y, row in enumerate(rows, 1) for x, word in enumerate(row)
        }
        self.hand = list(table.get("hand", []))
        self.living = covered(table.get("tiles", []))
        self.abandoned = covered(table.get("abandoned", []))
        self.bears = set(table.get("pieces", {}))
        self.unclaimed = dict(table.get("unclaimed", {}))
        self.held = set(table.get("held", []))
        self.used = set(table.get("used", []))
        self.food = table.get("food", 0)
        self.shelter = table.get("shelter", 0)
        self.steaks = table.get("counters", {}).get("steak", 0)

    def kind(self, cell):
        return self.board.get(cell, "?")[0]

    def taken(self, cell):
        return cell in self.living or cell in self.abandoned or cell in self.bears

    def touching(self, cell):
        return [self.living[other] for other in neighbours(cell) if other in self.living]

    def connected(self, half, cell):
        return half != "mountain" and half in self.touching(cell)


class Game:
    def __init__(self, position, options):
        self.options = READINGS | dict(options)
        self.players = [Player(table) for table in position["players"]]
        self.pool = list(position.get("pool", []))
        self.stack = list(position.get("stack", []))
        self.over, self.round = False, position.get("round", 1)
        self.begin_turn(position.get("turn", 0))

    def begin_turn(self, seat):
        self.seat, self.me, self.step = seat, self.players[seat], "place"
        self.waiting, self.just_taken, self.drops = [], None, 0
        self.token_used = self.plains_open = self.passed = False

    def placement_fault(self, tile, first, second, way):
        """The clause that refuses a placement, or None. `way` is extend, open or restart."""
        me, lying = self.me, list(zip(halves(tile), (first, second), strict=True))
        if tile not in me.hand or second not in neighbours(first) or "?" in (me.kind(first), me.kind(second)):
            return "P1"
        if "mountain" in halves(tile):
            ground = "#CPF" if self.options["mountain_anywhere"] else "#C"
            if me.kind(first) not in "PF" or me.kind(second) not in ground:
                return "M4"
        elif me.kind(first) not in "PFC" or me.kind(second) not in "PFC":
            return "P1"
        scenes = [(half, cell) for half, cell in lying if half != "mountain"]
        if me.taken(first) or me.taken(second):
            return "P2"
        if not self.plains_open and any(half == "picking" and me.kind(cell) == "P" for half, cell in lying):
            return "P3"
        if any(other in me.abandoned for other in neighbours(first) + neighbours(second)):
            return "P4"
        if way != "restart" and any(me.unclaimed.get(cell, half) != half for half, cell in scenes):
            return "P5"
        if any(other not in (half, "mountain") for half, cell in scenes for other in me.touching(cell)):
            return "P6"
        if way == "extend" and not any(me.connected(half, cell) for half, cell in lying):
            return "P7"
        for half, cell in scenes:
            token = me.unclaimed.get(cell)
            if (
                self.options["picking_on_caves"] == "token"
                and (half, me.kind(cell)) == ("picking", "C")
                and token != half
            ):
                return "R2"
            if self.options["restart_matches"] and token not in (half, None):
                return "R3"
        if way == "extend":
            return None
        if "mountain" in halves(tile):
            return "M6"
        caves = [cell for cell in (first, second) if me.kind(cell) == "C"]
        if way == "open":
            return None if any(cell in me.unclaimed for cell in caves) else "V1"
        return None if caves else "A3"

    def placements(self, way):
        return [
            f"{tile} {first} {second}"
            for tile in set(self.me.hand)
            for first in self.me.board
            for second in neighbours(first)
            if self.placement_fault(tile, first, second, way) is None
            and (len(set(halves(tile))) == 2 or place_of(first) < place_of(second))
        ]

    def way(self):
        """T2, V1."""
        if self.me.living:
            return "extend"
        return "open" if not self.me.abandoned and self.placements("open") else "restart"

    def piles(self):
        return {"pool": self.pool} | {f"p{seat}": player.hand for seat, player in enumerate(self.players)}

    def choices(self, scene):
        me, mine = self.me, f"p{self.seat}"
        if scene in ("picking", "camp"):  # B1, B2
            return [""]
        if scene == "feast":  # B3
            return self.placements("extend")
        if scene == "hunt":  # B4
            return range(me.steaks + 2) if me.steaks + 1 >= self.options["cash_from"] else [0]
        if scene == "ritual":  # B5
            return list(me.unclaimed.values()) or me.used
        if scene == "fire":  # B6
            return [f"{mine} {cell}" for cell in me.bears] + [
                f"p{seat} {cell}"
                for seat, other in enumerate(self.players)
                for cell in other.board
                if other is not me and other.kind(cell) in "PF" and not other.taken(cell)
                if other.touching(cell) or not self.options["bear_must_touch"]
            ]
        open_tiles = [(name, tile) for name, pile in self.piles().items() for tile in pile]
        if scene == "water":  # B7
            return [f"{a} {name} {b}" for a in me.hand for name, b in open_tiles if name != mine and a != b]
        if sum(marker(tile) == self.seat for _, tile in open_tiles) == 3:  # B8
            return []
        barred = "pool" if self.options["fight_targets"] == "any-hand" else mine
        return [f"{name} {tile}" for name, tile in open_tiles if name != barred and marker(tile) is None]

    def bonus_actions(self):
        return {f"bonus {scene} {choice}".strip() for scene in self.waiting for choice in self.choices(scene)}

    def droppable(self):
        """M3."""
        others = list(self.me.hand)
        others.remove(self.just_taken)
        return others

    def tokens(self):
        is_too_early = self.round == 1 and not self.options["first_round_tokens"]
        return set() if self.token_used or is_too_early else {f"token {scene}" for scene in self.me.held}

    def legal(self):
        tokens = self.tokens()
        if self.over:
            return set()
        if self.just_taken:
            return {f"drop {tile}" for tile in self.droppable()}
        if self.waiting:
            return self.bonus_actions() | {"skip"}
        if self.step == "token":
            return tokens | {"skip"}
        if self.step != "place":
            return {f"{self.step} {tile}" for tile in self.pool}
        if places := {f"place {text}" for text in self.placements(self.way())}:
            return places | tokens if self.me.living else places  # K1
        if self.me.living and self.options["token_rescues"]:
            return tokens | {"abandon"}
        return {"abandon"} if self.me.living and not self.token_used else {"pass"}  # A1, T5

    def place(self, tile, first, second, way, feast=False):
        me, lying = self.me, list(zip(halves(tile), (first, second), strict=True))
        connected = [(half, cell) for half, cell in lying if me.connected(half, cell)]
        edges = [half for half, cell in connected for other in me.touching(cell) if other == half]
        me.hand.remove(tile)
        me.living.update({cell: half for half, cell in lying})
        if not feast:  # V2
            me.food += sum(int(me.board[cell][1:]) for _, cell in connected if me.kind(cell) != "C")
        for half, cell in lying:
            if me.kind(cell) == "C":
                upper, lower = map(int, me.board[cell][1:].split("/"))
                token = me.unclaimed.pop(cell, None)
                if token and half != "mountain" and way != "restart":  # V3
                    me.shelter += upper
                    me.held.add(token)
                else:  # V3, A3, M5
                    me.shelter += 0 if half == "mountain" else lower
                    me.used |= {token} - {None}
        if marker(tile) not in (None, self.seat):  # B9
            me.food = max(0, me.food - 1)
            self.players[marker(tile)].food += 1
        if not feast or self.options["feast_bonuses"]:  # V4
            self.waiting += edges if self.options["bonus_per"] == "edge" else [half for half, _ in connected]

    def bonus(self, scene, *choice):
        me = self.me
        match scene, *choice:
            case ["picking"]:
                me.food += 1
            case ["camp"]:
                me.shelter += 3
            case "feast", tile, first, second:
                self.place(tile, first, second, "extend", feast=True)
            case "hunt", cashed:
                me.steaks += 1 - int(cashed)
                me.food += STEAK_FOOD.get(int(cashed), 10)
            case "ritual", token:
                me.unclaimed = {cell: other for cell, other in me.unclaimed.items() if other != token}
                me.used.discard(token)
                me.held.add(token)
            case "fire", seat, cell:
                other = self.players[int(seat[1:])]
                other.bears ^= {cell}
                me.shelter += 0 if other is me else len(other.touching(cell))
                if other is not me and self.options["bear_counts_abandoned"]:
                    me.shelter += sum(beside in other.abandoned for beside in neighbours(cell))
            case "water", give, name, get:
                for pile, out, into in (me.hand, give, get), (self.piles()[name], get, give):
                    pile.remove(out)
                    pile.append(into)
            case "fight", name, tile:
                self.piles()[name].remove(tile)
                self.piles()[name].append(f"{tile}!p{self.seat}")

    def token(self, scene):
        self.token_used = True
        self.me.held.remove(scene)
        self.me.used.add(scene)
        if scene == "hunt":  # K3
            self.me.steaks += 1
        elif scene == "picking" and self.step == "place":  # K4
            self.plains_open = True
            self.me.food += self.options["picking_token_food"]
        elif scene in ("picking", "camp"):
            self.bonus(scene)
        else:  # K2
            self.waiting.append(scene)

    def apply(self, action):
        me = self.me
        match action.split():
            case "place", tile, first, second:
                self.place(tile, first, second, self.way())
                self.step = "token"
            case ["abandon"]:  # A2
                me.abandoned, me.living = me.abandoned | me.living, {}
            case ["pass"]:  # T5
                self.passed, self.step = True, "take" if me.living else "discard"
            case "token", scene:
                self.token(scene)
            case "bonus", scene, *choice:
                self.waiting.remove(scene)
                self.bonus(scene, *choice)
            case ["skip"] if self.waiting:
                self.waiting = []
            case ["skip"]:
                self.step = "take"
            case "take", tile:
                self.pool.remove(tile)
                me.hand.append(tile)
                self.just_taken = tile if "mountain" in halves(tile) and len(me.hand) > 1 else None
            case "drop", tile:
                me.hand.remove(tile)
                self.just_taken = None
                self.drops += not self.options["mountain_drop_refilled"]
            case "discard", tile:
                self.pool.remove(tile)
                self.step = "end"
        self.pass_over_empty_steps()

    def pass_over_empty_steps(self):
        """T6."""
        if self.just_taken or self.bonus_actions():
            return
        self.waiting = []
        if self.step == "token" and not self.tokens():
            self.step = "take"
        if self.step == "take" and (len(self.me.hand) + self.drops >= 4 or not self.pool):
            self.step = "discard"
        discards = self.passed or self.options["pool_discard"] == "always" or len(self.players) == 2
        if self.step == "discard" and not (discards and self.pool):
            self.step = "end"
        if self.step == "end":
            while len(self.pool) < 5 and self.stack:
                self.pool.append(self.stack.pop(0))
            self.over = self.me is self.players[-1] and not self.pool  # E1
            if not self.over:
                self.round += self.me is self.players[-1]
                self.begin_turn((self.seat + 1) % len(self.players))

    def winners(self):
        """E2."""
        scores = [min(player.food, player.shelter) for player in self.players]
        return tuple(seat for seat, score in enumerate(scores) if self.over and score == max(scores))
