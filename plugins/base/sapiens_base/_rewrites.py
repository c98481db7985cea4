"""How the text of a clause changes with an option, or when a house rule replaces a part of it."""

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

# What is left of each clause without some definition, where {news} is the house rule's own text.
WITHOUT_HAND_SIZE = {
    "S3": "From the shuffled tiles, each player is dealt a hand and the pool is dealt 5. "
    "The others are the stack. {news}",
    "T3": "To refill, the player takes tiles from the pool one by one, until the hand is full or the pool is "
    "empty. {news}",
}
WITHOUT_POOL_SIZE = {
    "S3": "From the shuffled tiles, each player is dealt a hand of 4 and the pool is filled. "
    "The others are the stack. {news}",
    "T1": "In a turn the player places a tile, resolves its bonuses, refills the hand, and discards from the "
    "pool. The top of the stack then fills the pool. A token may come before or after placing. {news}",
}
WITHOUT_REFILL = {
    "T1": "In a turn the player places a tile, resolves its bonuses, and discards from the pool. The top of "
    "the stack then fills the pool back to 5. A token may come before or after placing. {news}",
    "T3": "{news}",
}
WITHOUT_OPEN_HANDS = {"S4": "The order of the stack, and any tiles removed at setup, are hidden. {news}"}
WITHOUT_SEAT_ORDER = {"E1": "The game is over when a round ends with the stack and the pool both empty."}
WITHOUT_LOWER_TOTAL = {"E2": "{news} The highest score wins, and tied players win together."}
WITHOUT_TOP_SCORE = {"E2": "Each player scores their food or their shelter, whichever is lower. {news}"}
WITHOUT_CAMP = {
    "K2": "A token gives the bonus of its scene. The token counts as used before its bonus is resolved, and "
    "stays spent if that bonus is lost."
}
WITHOUT_PICKING = {
    "K4": "Before placing, the picking token allows picking halves on plains until the turn ends, instead of "
    "its bonus. After placing, it gives the picking bonus."
}
