"""Setup (S)."""

from __future__ import annotations

from collections.abc import Iterator

from sapiens_rules.plugin import Draft, Options, SetupStep


def deal_boards(draft: Draft) -> None:
    """S1: each player gets a left and a right half at random."""
    draft.boards = draft.draw_boards()


def lay_tokens(draft: Draft) -> None:
    """S2: tokens left over stay out of the game, and places left over stay empty."""
    for seat, board in enumerate(draft.boards):
        tokens, places = list(draft.scenes), list(board.token_places)
        draft.shuffle(places if len(places) > len(tokens) else tokens)
        draft.unclaimed[seat] = dict(zip(places, tokens, strict=False))


def shuffle_tiles(draft: Draft) -> None:
    """S3: the tiles are shuffled."""
    draft.shuffle(draft.stack)


def remove_tiles(draft: Draft) -> None:
    """The option `remove_tiles`. It removes none at a player count that a house rule adds."""
    draft.removed += draft.draw({2: 12, 3: 18, 4: 6}.get(len(draft.seats), 0))


def deal_hands(draft: Draft) -> None:
    """S3: each player is dealt a hand."""
    for hand, size in zip(draft.hands, draft.hand_sizes, strict=True):
        hand += draft.draw(size)


def deal_pool(draft: Draft) -> None:
    """S3: the pool is dealt, and the other tiles are the stack."""
    draft.pool += draft.draw(draft.pool_size)


def steps(options: Options) -> Iterator[SetupStep]:
    yield SetupStep("boards", deal_boards, clause="S1")
    yield SetupStep("tokens", lay_tokens, clause="S2")
    yield SetupStep("shuffle", shuffle_tiles, clause="S3")
    # The step is there under either option, so that a plugin can always name it.
    yield SetupStep("remove", remove_tiles if options["remove_tiles"] else lambda draft: None, clause="S3")
    yield SetupStep("hands", deal_hands, clause="S3")
    yield SetupStep("pool", deal_pool, clause="S3")
