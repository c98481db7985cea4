"""A hand of 5 and a pool of 6, and later seats start with 1 food and 1 shelter for each seat before them."""

from sapiens_rules.plugin import Definitions, Draft, Replace, Setting, SetupStep, hookimpl


def head_start(draft: Draft) -> None:
    for seat in draft.seats:
        draft.food[seat] += seat
        draft.shelter[seat] += seat


@hookimpl
def sapiens_setup() -> Definitions:
    yield Replace(Setting("hand_size", 5, text="A hand has 5 tiles."))
    yield Replace(Setting("pool_size", 6, text="The pool has 6 tiles."))
    yield SetupStep(
        "head-start", head_start, text="Each earlier seat gives a head start of 1 food and 1 shelter."
    )
