"""Asking a person for one action."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from .._api.state import State
from .._formats.notation import split
from .._model.actions import Action
from .._model.errors import IllegalActionError, NotationError, printable
from .._render.looks import seat_name
from .._render.text import LEGEND
from .menus import Entry, menu, menu_lines, shared_words, starting_with
from .terminal import clause_text, table_text

HELP = f"""\
Type a number from the list, or an action as the list writes it.
The start of an action narrows the list, and so does an entry with dots.
  back     the whole list again
  board    every player's board
  rule B4  the text of a clause, or with a scene's name that of its bonus
  undo     take back the last move that a person made
  quit     stop; the game is saved after every move
{LEGEND}"""


def ask(state: State, names: Sequence[str]) -> Action | Literal["undo", "quit"]:
    entries = _offer(state.legal_actions())
    while True:
        try:
            words = tuple(split(input(f"{seat_name(state.current_player or 0, names)}> ")))
        except EOFError:
            print()
            return "quit"
        match words:
            case ("undo",):
                return "undo"
            case ("quit" | "exit" | "q",):
                return "quit"
            case ("help" | "?" | "rule",):
                print(HELP)
            case () | ("back",):
                entries = _offer(state.legal_actions())
            case ("board",):
                print(table_text(state, names))
            case ("rule", clause):
                print(_rule(state, clause))
            case _:
                numbered = len(words) == 1 and words[0].isdecimal()
                chosen = _numbered(entries, words[0]) if numbered else _typed(state, entries, words)
                if isinstance(chosen, Action):
                    return chosen
                entries = _offer(chosen) if chosen else entries


def _offer(actions: Sequence[Action]) -> list[Entry]:
    entries = menu(actions)
    print(*menu_lines(entries), sep="\n")
    return entries


def _rule(state: State, word: str) -> str:
    bonus = state._game._rules.bonuses.get(word)
    try:
        return clause_text(state.rules, bonus.clause if bonus else word if "." in word else word.upper())
    except NotationError as error:
        return str(error)


def _numbered(entries: list[Entry], number: str) -> Action | Entry:
    if len(number) > 6 or not 1 <= int(number) <= len(entries):
        print(f"Choose a number from 1 to {len(entries)}.")
        return []
    entry = entries[int(number) - 1]
    return entry[0] if len(entry) == 1 else entry


def _typed(state: State, entries: list[Entry], words: tuple[str, ...]) -> Action | Entry:
    """The action that some words name, or those that they start. The list's shared words may be left out."""
    listed = [action for entry in entries for action in entry]
    lead = shared_words(listed)
    readings = [(*lead[:kept], *words) for kept in range(len(lead) + 1)]
    errors: list[Exception] = []
    for reading in readings:
        try:
            return state.resolve(" ".join(reading))
        except (IllegalActionError, NotationError) as error:
            errors.append(error)
        if found := starting_with(state.legal_actions(), reading):
            return found
    refusal = next((error for error in errors if isinstance(error, IllegalActionError)), None)
    if refusal:
        print(printable(f"Not allowed: {refusal}"), clause_text(state.rules, refusal.clause), sep="\n")
    else:
        print(f'{errors[0]}\nType "help" for help.')
    return []
