"""Testing another implementation: a program that answers each line of JSON, or cases for one."""

from __future__ import annotations

import contextlib
import json
import os
import signal
import subprocess
from codecs import BOM_UTF8
from collections import Counter, deque
from collections.abc import Iterator
from itertools import chain, islice
from queue import Empty, Full, Queue
from threading import Thread
from time import monotonic
from typing import Any, NoReturn, Self

from .._api.arguments import assembly_of
from .._api.common import game_of
from .._api.state import Ruleset
from .._core.game import Game
from .._formats.protocol import ANSWERED, OF_A_PLAYER, OF_THE_TABLE, AnswerReader, answer, request
from .._model.actions import Action
from .._model.codec import dump_json, keys_of, load_json
from .._model.errors import FormatError, ProgramError, SetupError, at, quote
from ._examples import Example
from ._pairs import DECLINED, Outcome, Pair, SideBySide, outcome_of, things_of
from ._search import Search, Visit, seatings
from ._telling import Differences, described

_LONGEST_LINE = 2_000_000
_ONE_LINE = "It must print one JSON object for each request, and anything else to its standard error"


class Program:
    """Use it in a `with`, which leaves neither the program nor its children running."""

    def __init__(self, command: str, rules: Ruleset, seconds: float, may_decline: bool) -> None:
        self.command, self.seconds, self._rules = command, seconds, assembly_of(rules)
        self.may_decline = may_decline
        self._reader = AnswerReader(self._rules)
        self._request = ""  # the latest
        self._is_running, self._slowest = False, 0.0  # the time of its slowest answer, but for the first
        self.has_differed = False
        self._requests: Queue[bytes | None] = Queue()
        self._answers: Queue[bytes] = Queue(maxsize=8)
        self._errors: deque[bytes] = deque(maxlen=8)

    def __enter__(self) -> Self:
        pipes: Any = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self._process = subprocess.Popen(self.command, shell=True, start_new_session=True, **pipes)
        self._threads = [
            Thread(target=job, daemon=True) for job in (self._write, self._read_errors, self._read)
        ]
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._requests.put(None)
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(0.5)  # its input has ended, so it may leave by itself
        finally:  # even after another signal
            self._kill()

    def _kill(self) -> None:
        if os.name == "posix":
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        else:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(self._process.pid)], capture_output=True)
        self._process.wait()

    def _write(self) -> None:
        """In a thread, because a program that does not read can block a write for ever."""
        assert self._process.stdin
        with contextlib.suppress(OSError), self._process.stdin as stdin:
            while (line := self._requests.get()) is not None:
                stdin.write(line)
                stdin.flush()

    def _read(self) -> None:
        """An empty line stands for the end. A program that floods its output is read no further."""
        assert self._process.stdout
        with contextlib.suppress(OSError, Full), self._process.stdout as stdout:
            for line in chain(iter(lambda: stdout.readline(_LONGEST_LINE + 1), b""), [b""]):
                self._answers.put(line, timeout=self.seconds)

    def _read_errors(self) -> None:
        assert self._process.stderr
        with self._process.stderr as stderr:
            self._errors.extend(iter(lambda: stderr.readline(500), b""))

    def ask(self, visit: Visit) -> Outcome:
        example = visit.example()
        self._request = dump_json(request(self._rules, example.position, example.notation))
        self._requests.put(f"{self._request}\n".encode())
        asked = monotonic()
        try:
            reply = self._answers.get(timeout=self.seconds)
        except Empty:
            self._fail(f"gave no answer in {self.seconds:g} seconds; does it flush its output?")
        if not reply:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
                self._threads[1].join(1)
            status = self._process.returncode
            self._fail("closed its output" if status is None else f"ended with status {status}")
        self._slowest = max(self._slowest, monotonic() - asked) if self._is_running else 0.0
        self._is_running = True
        if not (encoding := json.detect_encoding(reply)).startswith("utf-8"):
            self._fail(f"answered in {encoding.upper()}; it must write UTF-8")
        if not reply.removeprefix(BOM_UTF8).lstrip().startswith(b"{"):
            self._fail(f"answered {_shown(reply)}, which cannot be read: it is a stray line. {_ONE_LINE}")
        try:
            with at("its answer"):
                given = keys_of(load_json(reply))
                outcome = {} if given.pop("error", None) else self._reader.read(given, game_of(visit.state))
        except FormatError as error:
            self._fail(f"answered {_shown(reply)}, which cannot be read: {error}")
        return outcome if outcome or self.may_decline else {DECLINED: reply.decode(errors="replace").strip()}

    def check_silence(self) -> None:
        """After a stray line of JSON, each answer is taken for the next request's, and one is left over."""
        with contextlib.suppress(Empty):
            if line := self._answers.get(timeout=min(self.seconds, 0.25 + 2 * self._slowest)):
                self._fail(f"has written a stray line, since {_shown(line)} follows its answer. {_ONE_LINE}")
            self._answers.put(b"")

    def _fail(self, problem: str) -> NoReturn:
        error = ProgramError(f"the program {quote(self.command)} {problem}")
        error.request = self._request
        if said := b"".join(self._errors.copy()).decode(errors="replace").strip():
            error.add_note(f"it wrote: {said}")
        raise error from None


def _shown(line: bytes) -> str:
    return quote(line.decode(errors="replace").strip())


class ProgramPair(Pair):
    def __init__(self, ours: Visit, program: Program) -> None:
        self._program, theirs = program, program.ask(ours)
        things = things_of(ours.state, theirs.get("things", ()))
        super().__init__(ours, None, (outcome_of(ours.state, things) | {DECLINED: None}, theirs))
        # A stray line is named at once, and not after a whole run of false differences.
        if self.differing and not program.has_differed:
            program.has_differed = True
            program.check_silence()

    def then(self, action: Action) -> Pair:
        return ProgramPair(self.ours.then(action), self._program)

    def keys(self) -> list[str]:
        """Before the end there are no winners, and agreeing on that counts for nothing."""
        answer = self.outcomes[1]
        inner = dict.fromkeys(f"position.{key}" for _, key in answer.get("things", ()))
        idle = ("things", DECLINED) if self.ours.state.is_over else ("things", DECLINED, "winners")
        return [*(key for key in answer if key not in idle), *inner]


def against_program(rules: Ruleset, program: Program, search: Search) -> Differences:
    both = SideBySide([rules], lambda position: ProgramPair(Visit.start(rules, position), program), search)
    listed = [described(kind, pair) for kind, pair in both.run(seatings(rules))]
    program.check_silence()
    if not both.states and all(difference.kind == "no answer" for difference in listed):
        raise SetupError(f"nothing was compared: none of {search.effort:,} answers had a key that counts")
    found = Differences(listed, both.states, both.games)
    found.remarks = tuple(_what_was_compared(both.keys, search.effort))
    return found


def _what_was_compared(counts: Counter[str], requests: int) -> Iterator[str]:
    inner = [f"position.{key}" for key in (*OF_THE_TABLE, *OF_A_PLAYER)]
    keys = [key for key in ANSWERED if key != "position"] + (inner if counts.keys() & inner else ["position"])
    by_count = {
        count: [key for key in keys if counts[key] == count] for count in map(counts.__getitem__, keys)
    }
    for count, names in sorted(by_count.items(), reverse=True):
        label = f"Compared in {count:,} of {requests:,} answers" if count else "Never compared"
        yield f"{label}: {', '.join(names)}."


# Test cases in the terms of the line protocol.


def vectors(rules: Ruleset, search: Search, with_position: bool) -> Iterator[dict[str, Any]]:
    """As many requests as the search's effort, each with its answer as `expected`."""
    for example, game in islice(_cases(rules, search), search.effort):
        yield request(assembly_of(rules), example.position, example.notation) | {
            "expected": answer(game, with_position)
        }


def _cases(rules: Ruleset, search: Search) -> Iterator[tuple[Example, Game]]:
    """Half the games keep their whole history. The rest start again at each turn, which makes short cases."""
    for game in search.visits(rules, seatings(rules)):
        is_whole = search.from_deals or search.rng.random() < 0.5
        position, skipped = None, 0
        for visit in game:
            state = visit.state
            # Only some states are taken, so that a few cases come from many games.
            if state.is_over or search.rng.random() < (0.5 if state.waiting or state.question else 0.15):
                whole = visit.example()
                yield Example(position or whole.position, whole.moves[skipped:]), game_of(state)
            if not is_whole and (later := visit.turn_position()):
                position, skipped = later, visit.depth
