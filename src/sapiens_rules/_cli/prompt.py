"""Asking a person for one action, or for the tiles that a real table has drawn."""

from __future__ import annotations

import re
from collections.abc import Sequence
from random import Random
from typing import Literal

from .._api.state import State
from .._formats.notation import read_tile, split
from .._model.actions import Action
from .._model.errors import FormatError, IllegalActionError, NotationError, printable
from .._model.nodes import Node
from .._model.phrases import Phrase
from .._model.tiles import Tile
from .._render.choices import Choice
from .._render.help import GOAL, help_topics
from .._render.text import LEGEND
from .._render.voice import Voice
from ..bots import greedy_bot
from .menus import Entry, earnings_text, entry_texts, menu, menu_lines, shared_words, starting_with
from .terminal import clause_text, paragraph, table_text
from .typed_words import as_notation, squeezed

Command = Literal["undo", "resign", "quit"]
HELP = Phrase(
    "help",
    "Type a number from the list, or an action as the list writes it.\n"
    "The start of an action narrows the list, and so does an entry with dots.\n"
    "  back     the whole list again\n"
    "  board    every player's board\n"
    "  hint     a move that pays well\n"
    "  rule B4  the text of a clause, or with a scene's name that of its bonus\n"
    "  undo     take back the last move that a person made\n"
    "  resign   give up the game\n"
    "  quit     stop; the game is saved after every move",
)


def read_words(label: str) -> tuple[str, ...]:
    try:
        return tuple(split(input(f"{label}> ")))
    except EOFError:
        print()
        return ("quit",)


class Prompt:
    def __init__(self, state: State, voice: Voice) -> None:
        self.state, self.voice, self.view = state, voice, state.view(state.current_player)
        self.choices = self.view.choices()
        self.entries: list[Entry] = []
        self.shown: dict[str, Entry] = {}  # the choices that go by each text in the lists so far

    def ask(self) -> Action | Command:
        self._offer(self.choices)
        while True:
            match words := read_words(self.voice.seat_heading(self.view.seat or 0)):
                case ("undo",):
                    return "undo"
                case ("resign",) if "resign" not in self.voice.rules.extras:
                    return "resign"
                case ("quit" | "exit" | "q",):
                    return "quit"
                case ("help" | "?" | "rule",):
                    print(self._goal(), self.voice.say(HELP), self.voice.say(LEGEND), sep="\n")
                case () | ("back",):
                    self._offer(self.choices)
                case ("board",):
                    print(table_text(self.view, self.voice))
                case ("hint",) if "hint" not in self.voice.rules.extras:
                    print(self._hint())
                case ("rule", clause):
                    print(self._rule(clause))
                case _:
                    is_number = len(words) == 1 and words[0].isdecimal()
                    chosen = self._numbered(words[0]) if is_number else self._typed(words)
                    if isinstance(chosen, Action):
                        return chosen
                    if chosen:
                        self._offer(chosen)

    def _say(self, phrase: Phrase) -> None:
        print(printable(self.voice.say(phrase)))

    def _offer(self, choices: Sequence[Choice]) -> None:
        self.entries = menu(choices)
        texts, shown = list(entry_texts(self.view, self.voice, self.entries)), dict[str, Entry]()
        for entry, own in zip(self.entries, texts, strict=True):
            for text in {*map(squeezed, own)}:
                shown.setdefault(text, []).extend(entry)
        self.shown |= shown
        print(*menu_lines([whole for *_, whole in texts]), sep="\n")

    def _goal(self) -> str:
        texts = (topic.text for topic in help_topics(self.voice) if topic.section == self.voice.say(GOAL))
        return paragraph(self.voice.say(Phrase("goal", "The goal: {rules}", rules=" ".join(texts))))

    def _hint(self) -> str:
        action = greedy_bot(self.view, Random(0))
        entry = [choice for choice in self.choices if choice.action == action]
        earned = f" ({text})" if (text := earnings_text(self.view, self.voice, entry)) else ""
        self.shown[squeezed(f"{action}{earned}")] = entry
        return self.voice.say(Phrase("hint", "Try: {action}", action=str(action))) + earned

    def _rule(self, word: str) -> str:
        bonus = self.voice.rules.bonuses.get(" ".join(as_notation(self.voice, word)))
        try:
            return clause_text(
                self.state.rules, self.voice, bonus.clause if bonus else word if "." in word else word.upper()
            )
        except NotationError as error:
            return str(error)

    def _numbered(self, number: str) -> Action | Entry:
        if len(number) > 6 or not 1 <= int(number) <= len(self.entries):
            self._say(Phrase("choose-number", "Choose a number from 1 to {last}.", last=len(self.entries)))
            return []
        entry = self.entries[int(number) - 1]
        return entry[0].action if len(entry) == 1 else entry

    def _typed(self, words: tuple[str, ...]) -> Action | Entry:
        """The action that some words name, or those that they start.

        They may be as the terminal shows them, and the list's shared words may be left out.
        """
        typed, say = squeezed(" ".join(words)), self.voice.say
        if shown := self.shown.get(typed) or [
            choice
            for choice in self.choices
            if typed in (squeezed(say(choice.label)), squeezed(say(choice.action)))
        ]:
            return shown[0].action if len(shown) == 1 else shown
        lead = shared_words([choice for entry in self.entries for choice in entry])
        errors: list[Exception] = []
        spellings = dict.fromkeys([words, as_notation(self.voice, " ".join(words))])
        for reading in ((*lead[:kept], *own) for own in spellings for kept in range(len(lead) + 1)):
            try:
                return self.state.resolve(" ".join(reading))
            except (IllegalActionError, NotationError) as error:
                errors.append(error)
            if found := starting_with(self.choices, reading):
                return found
        if refusal := next((error for error in errors if isinstance(error, IllegalActionError)), None):
            self._say(
                Phrase(
                    "not-allowed",
                    "Not allowed: {reason} ({clause})",
                    reason=refusal.reason,
                    clause=refusal.clause,
                )
            )
            print(clause_text(self.state.rules, self.voice, refusal.clause))
        else:
            print(errors[0])
            self._say(Phrase("type-help", 'Type "help" for help.'))
        return []


def ask_for_tiles(voice: Voice, due: int) -> list[Tile] | Command:
    """Some or all of the tiles that are still to come off a real table's stack."""
    while True:
        match words := read_words(voice.say(Phrase("which-tile", "tiles drawn ({due} due)", due=due))):
            case ("undo",):
                return "undo"
            case ("quit" | "exit" | "q",):
                return "quit"
        halves = re.findall("[^ ,/]+", " ".join(as_notation(voice, " ".join(words))))
        tiles = ["/".join(halves[at : at + 2]) for at in range(0, len(halves), 2)]
        try:
            drawn = [read_tile(voice.rules, Node(tile, "the tile"), 0) for tile in tiles]
        except FormatError as error:
            print(error)
            continue
        if 0 < len(drawn) <= due:
            return drawn
        print(
            voice.say(Phrase("type-tiles", "Type each tile with its two halves, and at most {due}.", due=due))
        )
