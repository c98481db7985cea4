"""What the header of stock.toml promises. The clauses of the base game are tested in tests/clauses."""

import tomllib
from importlib.resources import files

STOCK = tomllib.loads(files("sapiens_base").joinpath("stock.toml").read_text(encoding="utf-8"))


def test_there_are_two_of_each_pair_and_three_with_camp():
    assert len(STOCK["tiles"]) == 28
    assert all(count == 2 + ("camp" in tile) for tile, count in STOCK["tiles"].items())


def test_no_side_is_worth_more_than_another():
    sides = [side.split() for half in STOCK["left"] + STOCK["right"] for side in half.values()]
    assert len(sides) == 16
    for cells in sides:
        caves = [[int(value) for value in cell[1:].split("/")] for cell in cells if cell[0] == "C"]
        assert sum(cell[0] == "F" for cell in cells) == 8
        assert sum(int(cell[1:]) for cell in cells if cell[0] in "PF") == 41
        assert [sum(values) for values in zip(*caves, strict=True)] == [21, 9]
