"""Another implementation: a program that answers each line of JSON, or one that reads cases from a file."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
from collections import deque
from collections.abc import Iterator
from queue import Empty, Queue
from threading import Thread
from typing import Any, NoReturn, Self
from warnings import warn

from .._api.arguments import tables
from .._api.common import game_of
from .._api.state import Ruleset
from .._core.turn import MOST_DECISIONS
from .._formats.protocol import ANSWERED, answer, request
from .._model.codec import dump_json, load_json
from .._model.errors import FormatError, NotationError, SapiensError, printable, quote, unknown
from .._model.nodes import Node
from .._model.plain import LARGEST
from ._generator import Position
from ._search import Search, seatings, starts_a_turn
from ._sides import Moment, Outcome

_LONGEST_LINE = 2_000_000


class ProgramError(SapiensError):
    """The other program crashed, hung or answered nonsense. `request` is the line that it was given."""

    request: str = ""


class Program:
    """Use it in a `with`, which leaves neither the program nor its children running."""

    forgets = True

    def __init__(self, command: str, rules: Ruleset, seconds: float) -> None:
        self.command, self.rules, self.seconds = command, rules, seconds
        self.asked = self.answered = 0
        self._requests: Queue[bytes | None] = Queue()
        self._answers: Queue[bytes] = Queue()
        self._errors: deque[bytes] = deque(maxlen=8)
        self.unknown: set[str] = set()

    def __enter__(self) -> Self:
        pipes: Any = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self._process = subprocess.Popen(self.command, shell=True, start_new_session=True, **pipes)
        self._threads = [Thread(target=job, daemon=True) for job in (self._converse, self._overhear)]
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._requests.put(None)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(0.5)  # its input has ended, so it may leave by itself
        if os.name == "posix":
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        else:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(self._process.pid)], capture_output=True)
        self._process.wait()

    def _converse(self) -> None:
        """In a thread, because a program that does not read can block a write for ever."""
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin is not None
        assert stdout is not None
        with contextlib.suppress(OSError), stdin, stdout:
            while (line := self._requests.get()) is not None:
                stdin.write(line)
                stdin.flush()
                self._answers.put(stdout.readline(_LONGEST_LINE + 1))
        self._answers.put(b"")

    def _overhear(self) -> None:
        assert self._process.stderr
        with self._process.stderr as stderr:
            self._errors.extend(iter(lambda: stderr.readline(500), b""))

    def start(self, position: Position) -> Moment:
        return Moment(position, (), self._ask(position, ()))

    def then(self, moment: Moment, move: str) -> Moment:
        moves = (*moment.moves, move)
        return Moment(moment.position, moves, self._ask(moment.position, moves))

    def _ask(self, position: Position, moves: tuple[str, ...]) -> Outcome:
        line = dump_json(request(tables(self.rules), position, moves))
        self._requests.put(f"{line}\n".encode())
        try:
            reply = self._answers.get(timeout=self.seconds)
        except Empty:
            self._fail(f"gave no answer in {self.seconds:g} seconds; does it flush its output?", line)
        if not reply:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
                self._threads[1].join(1)
            status = self._process.returncode
            self._fail("closed its output" if status is None else f"ended with status {status}", line)
        try:
            outcome = self._read(load_json(reply, "its answer"))
        except FormatError as error:
            problem = str(error).partition("; if line")[0]  # that cure is for files
            self._fail(
                f"answered {quote(reply.decode(errors='replace').strip())}, which cannot be read: {problem}",
                line,
            )
        self.asked += 1
        self.answered += bool(outcome)
        return outcome

    def _read(self, node: Node) -> Outcome:
        outcome: Outcome = {}
        for key, item in node.entries().items():
            if key == "seat":
                outcome[key] = None if item.value is None else item.integer()
            elif key == "legal":
                outcome[key] = sorted(self._spelt(action.text()) for action in item.items())
            elif key in ANSWERED:
                numbers = [number.integer(-LARGEST) for number in item.items()]
                outcome[key] = sorted(numbers) if key == "winners" else numbers
            elif key not in self.unknown and len(self.unknown) < 10:
                self.unknown.add(key)
                warn(
                    f"the program's answer has a key that is not compared: {unknown('key', key, ANSWERED)}",
                    stacklevel=1,
                )
        return outcome

    def _spelt(self, text: str) -> str:
        """An action as this library writes it, with its halves and a double's cells in order."""
        try:
            return str(self.rules.parse(text))
        except NotationError:
            return printable(text[:100])

    def _fail(self, problem: str, line: str) -> NoReturn:
        error = ProgramError(f"the program {quote(self.command)} {problem}")
        error.request = line
        if said := b"".join(self._errors.copy()).decode(errors="replace").strip():
            error.add_note(f"it wrote: {said}")
        raise error from None


def vectors(rules: Ruleset, count: int, seed: int) -> Iterator[dict[str, Any]]:
    """Requests of the line protocol, each with its answer as `expected`."""
    search = Search(seed, count)
    for position in search.positions([rules], seatings(rules)):
        state, moves = rules.from_position(position), tuple[str, ...]()
        for _ in range(MOST_DECISIONS):
            # Only some states are taken, so that a few cases come from many games.
            if state.is_over or search.rng.random() < (0.5 if state.waiting or state.question else 0.15):
                yield request(tables(rules), position, moves) | {"expected": answer(game_of(state))}
                if not (count := count - 1):
                    return
            if state.is_over:
                break
            action = search.choose(state.legal_actions())
            before, state, moves = state, state.apply(action), (*moves, str(action))
            # The moves that end a turn stay in the next case, which so tests the deal and the next seat too.
            if (
                starts_a_turn(before, state)
                and search.rng.random() < 0.7
                and "moment" not in state.to_position()
            ):
                position, moves = state.to_position(), ()
