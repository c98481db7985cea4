"""Asking a person for one action, or for the tiles that a real table has drawn."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from random import Random
from shutil import get_terminal_size
from typing import Literal

from .._api.state import State, View
from .._formats.notation import read_tile, split
from .._model import events
from .._model.actions import Action, parts
from .._model.errors import IllegalActionError, NotationError, printable
from .._model.phrases import Phrase
from .._model.tiles import POOL, Tile, parse_seat
from .._render.choices import Choice
from .._render.looks import width_of
from .._render.rule_text import GOAL, help_topics
from .._render.text import LEGEND
from .._render.voice import Voice
from ..bots import greedy_bot
from .terminal import as_notation, clause_text, paragraph, squeezed, table_text

# Narrowing a long list of choices, a pick at a time.


Words = tuple[str, ...]
Entry = list[Choice]  # one choice, or several that start alike
_SHORT = 12
_MOST_PREVIEWED = 150


def words_of(choice: Choice) -> Words:
    return tuple(str(choice.action).split())


def shared_words(entry: Sequence[Choice]) -> Words:
    first, last = min(map(words_of, entry)), max(map(words_of, entry))
    return first[: next((n for n, (a, b) in enumerate(zip(first, last, strict=False)) if a != b), len(first))]


def _steps(choice: Choice) -> tuple[object, ...]:
    """The kind of action, and then for each pick whose it is and what."""
    return parts(choice.action)[0], *(part for pick in choice.picks for part in (pick.holder, pick.value))


def _split(entry: Sequence[Choice]) -> list[Entry]:
    """By the first step in which the choices differ."""
    steps = [_steps(choice) for choice in entry]
    depth = next(
        (at for at, step in enumerate(zip(*steps, strict=False)) if len(set(step)) > 1), len(steps[0])
    )
    groups: dict[object, Entry] = {}
    for choice, own in zip(entry, steps, strict=True):
        groups.setdefault(own[: depth + 1], []).append(choice)
    return list(groups.values())


def menu(choices: Sequence[Choice]) -> list[Entry]:
    """All groups are opened, a step at a time, for as long as the menu stays short."""
    verbs = list(dict.fromkeys(words_of(choice)[0] for choice in choices))
    entries = _split(
        sorted(choices, key=lambda choice: (verbs.index(words_of(choice)[0]), str(choice.action)))
    )
    while len(entries) < len(finer := [part for entry in entries for part in _split(entry)]) <= _SHORT:
        entries = finer
    return entries


def starting_with(choices: Sequence[Choice], words: Words) -> Entry:
    """By whole words if any fit, so that c1 does not bring c10."""
    whole = [choice for choice in choices if words_of(choice)[: len(words)] == words]
    return whole or [choice for choice in choices if str(choice.action).startswith(" ".join(words))]


def _earned(view: View, choice: Choice) -> tuple[int, int, list[str]]:
    told = [event for event in view.preview(choice.action).events if event.seat == view.seat]
    gains = [event for event in told if isinstance(event, events.Gained)]
    bonuses = [event.scene for event in told if isinstance(event, events.BonusEarned)]
    return sum(gain.food for gain in gains), sum(gain.shelter for gain in gains), bonuses


def earnings_text(view: View, voice: Voice, entry: Entry) -> str:
    """What a choice earns at once, or the best of several."""
    food, shelter, bonuses = max(
        (_earned(view, choice) for choice in entry), key=lambda e: (e[0] + e[1], len(e[2]))
    )
    amounts = [
        f"{amount:+} {voice.word(name)}" for amount, name in ((food, "food"), (shelter, "shelter")) if amount
    ]
    text = ", ".join([*amounts, *map(voice.word, bonuses)])
    return voice.say(Phrase("at-best", "at best {earned}", earned=text)) if text and len(entry) > 1 else text


def _label(voice: Voice, entry: Entry) -> str:
    """In English it is notation, which can be typed."""
    if voice.language == "en":
        text = " ".join(shared_words(entry))
    elif len(entry) == 1:
        text = voice.say(entry[0].label)
    else:
        shared = [
            pick
            for at, pick in enumerate(entry[0].picks)
            if all(c.picks[at : at + 1] == (pick,) for c in entry)
        ]
        text = " ".join(voice.say(pick.label) for pick in shared) or voice.word(words_of(entry[0])[0])
        last = "".join(shared_words(entry)[-1:])  # it may say whose tile is picked next
        if last == POOL or re.fullmatch(r"p\d+", last):
            text += " " + voice.say(POOL if last == POOL else parse_seat(last))
    return text


def entry_texts(view: View, voice: Voice, entries: Sequence[Entry]) -> Iterator[tuple[str, str, str]]:
    """Each entry's label, the same with its number of choices, and that with what it earns."""
    is_short = sum(map(len, entries)) <= _MOST_PREVIEWED
    for entry in entries:
        label = _label(voice, entry)
        counted = f"{label} ... ({len(entry)})" if len(entry) > 1 else label
        earned = earnings_text(view, voice, entry) if is_short or len(entry) == 1 else ""
        yield label, counted, f"{counted}: {earned}" if earned else counted


def menu_lines(texts: Sequence[str]) -> Iterator[str]:
    """Numbered, and in columns if there are many."""
    labels = [f"{number:>3}  {text}" for number, text in enumerate(texts, 1)]
    width = max(map(width_of, labels)) + 1
    rows = -(-len(labels) // max(1, get_terminal_size().columns // width))
    for row in range(rows):
        yield "".join(label + " " * (width - width_of(label)) for label in labels[row::rows]).rstrip()


# The questions.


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
            drawn = [read_tile(voice.rules, tile) for tile in tiles]
        except NotationError as error:
            print(error)
            continue
        if 0 < len(drawn) <= due:
            return drawn
        print(
            voice.say(Phrase("type-tiles", "Type each tile with its two halves, and at most {due}.", due=due))
        )
