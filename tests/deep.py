"""`nox -s deep`: random games, every pair of examples, every small case, and a million checked decisions."""

import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import count, cycle, islice, product

from pairs import PAIRS, RIVALS, verdict
from sapiens_rules.testing import check_ruleset
from support import PROMOS, load, random_record

MIXES = list(product([(), PROMOS[:1], PROMOS[1:], PROMOS], ["standard", "tabletop"]))


def plain_game(seed):
    plugins, preset = MIXES[seed % len(MIXES)]
    return random_record(load(*plugins, preset=preset), 2 + seed % 3, seed).state.is_over


def checked_games(job):
    seed, (plugins, preset) = job
    report = check_ruleset(load(*plugins, preset=preset), games=100, seed=seed)
    return report.games, report.decisions


if __name__ == "__main__":
    wanted, games, decisions = int(sys.argv[1]) if sys.argv[1:] else 1_000_000, 0, 0
    with ProcessPoolExecutor() as pool:
        assert all(pool.map(plain_game, range(10_000), chunksize=100))
        print("10,000 random games ended without an error", flush=True)
        assert [*pool.map(verdict, PAIRS)] == ["conflict" if set(p) in RIVALS else "works" for p in PAIRS]
        print(f"each of {len(PAIRS)} pairs of examples works, or is reported as a conflict", flush=True)
        print(*check_ruleset(load(*PROMOS), exhaustive=True).covered, sep="\n", flush=True)
        jobs = zip(count(), cycle(MIXES), strict=False)
        while decisions < wanted:
            for more_games, more_decisions in pool.map(checked_games, islice(jobs, len(MIXES))):
                games, decisions = games + more_games, decisions + more_decisions
            print(f"{decisions:,} decisions in {games:,} games without a fault", flush=True)
