"""How many silent faults the test kit catches alone. Run `nox -s kit-mutants`, or `-- N SEED` for a sample.

A mutant is one small change to the rules' code. It is silent if, in some stored games, it changes the legal
actions, the points or the winners before anything raises. The kit then gets one default `check_ruleset` of
the ruleset in which that showed, with no example test and no reference. mutmut cannot plant these, because it
leaves alone the decorated functions and the tables of definitions that hold so many of the rules.
"""

import ast
import copy
import importlib.machinery
import importlib.util
import multiprocessing
import pickle
import resource
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

import hypothesis.stateful  # noqa: F401  (imported once here, and not in every fork)

TARGETS = {
    "sapiens_rules": "_core/turn _core/moves _core/placement _core/game _core/player _core/halves "
    "_loading/assembly",
    "sapiens_base": "__init__ _turn _placing _earnings _bonuses _ending _things",
    "sapiens_mountain_tiles": "__init__",
}
PROMOS = ("double-tiles", "mountain-tiles")
PRESETS = ("standard", "tabletop")
SWAPS = {
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
    ast.And: ast.Or,
    ast.Or: ast.And,
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.BitOr: ast.BitAnd,
    ast.BitAnd: ast.BitOr,
    ast.BitXor: ast.BitOr,
}
NAMES = {"min": "max", "max": "min", "food": "shelter", "shelter": "food", "upper": "lower", "lower": "upper"}


def variants(node):
    """Each node that may stand in the place of this one."""

    def changed(**fields):
        new = copy.copy(node)
        vars(new).update(fields)
        return new

    match node:
        case ast.Compare(ops=[op]) if type(op) in SWAPS:
            yield changed(ops=[SWAPS[type(op)]()])
        case ast.BinOp(op=op) | ast.AugAssign(op=op) if type(op) in SWAPS:
            yield changed(op=SWAPS[type(op)]())
        case ast.BoolOp(op=op, values=values):
            yield changed(op=SWAPS[type(op)]())
            yield from values
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            yield operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.If() | ast.IfExp():
            yield from (changed(test=ast.Constant(True)), changed(test=ast.Constant(False)))
        case ast.Name(id=name) if name in ("min", "max"):
            yield changed(id=NAMES[name])
        case ast.Attribute(attr=name) if name in NAMES:
            yield changed(attr=NAMES[name])
        case ast.keyword(arg=name) if name in NAMES:
            yield changed(arg=NAMES[name])
        case ast.Call(func=ast.Attribute(value=ast.Name(id="game") as game)):
            yield game  # a verb that does nothing
    if isinstance(node, ast.AugAssign) or (isinstance(node, ast.Assign | ast.Expr) and node.col_offset):
        yield from [ast.Pass()] * (not isinstance(node.value, ast.Constant) or isinstance(node, ast.Assign))


def mutants():
    for package, modules in TARGETS.items():
        folder = Path(importlib.util.find_spec(package).origin).parent
        for path in (folder / f"{module}.py" for module in modules.split()):
            for at, node in enumerate(ast.walk(ast.parse(path.read_text("utf-8")))):
                for number, new in enumerate(variants(node)):
                    old, new = (ast.unparse(n).partition("\n")[0][:70] for n in (node, new))
                    yield str(path), at, number, f"{package}/{path.name}:{node.lineno}: {old}  ->  {new}"


def plant(path, at, number):
    tree = ast.parse(Path(path).read_text("utf-8"))
    old = list(ast.walk(tree))[at]

    class Planter(ast.NodeTransformer):
        def visit(self, node):
            return (
                ast.copy_location(list(variants(old))[number], old)
                if node is old
                else self.generic_visit(node)
            )

    code = compile(ast.fix_missing_locations(Planter().visit(tree)), path, "exec")
    usual = importlib.machinery.SourceFileLoader.get_code
    importlib.machinery.SourceFileLoader.get_code = lambda self, name: (
        code if self.path == path else usual(self, name)
    )


def outcome(state):
    points = [(player.food, player.shelter) for player in state.players]
    return sorted(map(str, state.legal_actions())), points, state.scores, state.winners


def store_games(path):
    """Games from deals and from positions, with other seeds than the kit's."""
    from sapiens_rules import Ruleset
    from sapiens_rules.testing._search import Search

    games, rng, search = [], Random("mutants"), Search(10**9)
    for number in range(80):
        rules, players = Ruleset.load(*PROMOS, preset=PRESETS[number % 2]), 2 + number % 3
        dealt = rules.new_game(players, number).to_position()
        position = dealt if number % 4 < 2 else search.start(rules, players, dealt=False)
        state, moves = rules.from_position(position), []
        outcomes = [outcome(state)]
        while not state.is_over:
            moves.append(str(rng.choice(state.legal_actions())))
            outcomes.append(outcome(state := state.apply(moves[-1])))
        games.append((rules.preset, position, moves, outcomes))
    Path(path).write_bytes(pickle.dumps(games))


def silent_in(games):
    """The first ruleset whose stored games go otherwise, if any."""
    from sapiens_rules import Ruleset

    rulesets = {preset: Ruleset.load(*PROMOS, preset=preset) for preset in PRESETS}
    for preset, position, moves, outcomes in games:
        state = rulesets[preset].from_position(position)
        for move, expected in zip([*moves, None], outcomes, strict=True):
            if outcome(state) != expected:
                return rulesets[preset]
            if move:
                state = state.apply(next(a for a in state.legal_actions() if str(a) == move))
    return None


def judge(mutant):
    *place, title = mutant
    resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
    signal.signal(signal.SIGALRM, lambda *_: sys.exit())
    signal.alarm(20)
    try:
        plant(*place)
        rules = silent_in(GAMES)
        from sapiens_rules.testing import RulesFault, check_ruleset
    except BaseException:
        return "loud", title
    if rules is None:
        return "no change", title
    signal.alarm(300)
    try:
        check_ruleset(rules)
    except RulesFault:
        return "caught", title
    except BaseException:  # the kit gave no report, which counts against it
        return "missed", f"{title} (it raised)"
    return "missed", title


if __name__ == "__main__":
    if sys.argv[1:2] == ["store"]:
        sys.exit(store_games(sys.argv[2]))
    with tempfile.TemporaryDirectory() as folder:  # in another process, so that this one has not the library
        subprocess.run([sys.executable, __file__, "store", f"{folder}/games"], check=True)
        GAMES = pickle.loads(Path(folder, "games").read_bytes())
    every = list(mutants())
    size, seed = [*map(int, sys.argv[1:]), 0][:2] if sys.argv[1:] else (len(every), 0)
    chosen = Random(seed).sample(every, size)
    counts = Counter()
    with multiprocessing.get_context("fork").Pool(maxtasksperchild=1) as pool:
        for verdict, title in pool.imap_unordered(judge, chosen):
            counts[verdict] += 1
            if verdict == "missed":
                print("missed:", title, flush=True)
    silent = counts["caught"] + counts["missed"]
    print(f"{len(chosen)} of {len(every)} mutants: {dict(counts)}")
    print(f"The kit caught {counts['caught']} of {silent} silent ones, or {counts['caught'] / silent:.1%}.")
    sys.exit(counts["caught"] < 0.98 * silent)
