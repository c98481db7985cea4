"""How each option, when it is not at its default, changes the text of a clause."""

from sapiens_rules.plugin import Phrase

_S3 = Phrase(
    "tiles-removed", "{usual} Before that, 12, 18 or 6 tiles are removed unseen for 2, 3 or 4 players."
)
_T4 = Phrase(
    "two-player-discard",
    "In a game of two, the player then discards a tile from the pool out of the game, unless the pool is "
    "empty. With more players there is no discard.",
)
_B3 = Phrase(
    "feast-without-bonuses",
    "Feast places another tile from the hand under P1 to P7, or M4 for a mountain tile. That tile earns no "
    "food and no bonus, but a cave pays as always.",
)
_B4 = Phrase(
    "cash-from",
    "Hunt gives a steak. With at least {value}, counting the new one, the player may cash any number "
    "together: 1, 3, 5 or 7 food for 1, 2, 3 or 4 steaks, and 10 for 5 or more. Uncashed steaks score "
    "nothing, and cashing happens only within this bonus.",
)
_B6 = Phrase("bear-must-touch", "{usual} A new bear must touch at least one living half.")
_B8 = Phrase(
    "fight-any-hand",
    "Fight puts one of the player's fight markers on a tile in any hand, their own included. No tile takes a "
    "second marker, and a player whose three markers are on tiles has no more.",
)

REWRITES = {
    "remove_tiles": {"S3": _S3},
    "pool_discard": {"T4": _T4},
    "feast_bonuses": {"B3": _B3},
    "cash_from": {"B4": _B4},
    "bear_must_touch": {"B6": _B6},
    "fight_targets": {"B8": _B8},
}
