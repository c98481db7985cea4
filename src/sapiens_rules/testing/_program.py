"""Another implementation: a program that answers each line of JSON."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
from codecs import BOM_UTF8
from collections import deque
from queue import Empty, Queue
from threading import Thread
from typing import Any, NoReturn, Self

from .._api.arguments import tables
from .._api.common import game_of
from .._api.state import Ruleset
from .._formats.protocol import AnswerReader, request
from .._model.actions import Action
from .._model.codec import dump_json, load_json
from .._model.errors import FormatError, SapiensError, quote
from ._pairs import Outcome, Pair, differing, outcome_of, things_of
from ._visits import Visit

_LONGEST_LINE = 2_000_000
_ONE_LINE = "It must print one JSON object for each request, and anything else to its standard error"


class ProgramError(SapiensError):
    """The other program crashed, hung or answered nonsense. `request` is the line that it was given."""

    request: str = ""


class Program:
    """Use it in a `with`, which leaves neither the program nor its children running."""

    def __init__(self, command: str, rules: Ruleset, seconds: float) -> None:
        self.command, self.seconds, self._rules = command, seconds, tables(rules)
        self._reader = AnswerReader(self._rules)
        self._request = self._reply = ""  # the latest
        self._requests: Queue[bytes | None] = Queue()
        self._answers: Queue[bytes] = Queue()
        self._errors: deque[bytes] = deque(maxlen=8)

    def __enter__(self) -> Self:
        pipes: Any = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self._process = subprocess.Popen(self.command, shell=True, start_new_session=True, **pipes)
        self._threads = [Thread(target=job, daemon=True) for job in (self._converse, self._overhear)]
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

    def ask(self, visit: Visit) -> Outcome:
        example = visit.example()
        self._request = dump_json(request(self._rules, example.position, example.notation))
        self._requests.put(f"{self._request}\n".encode())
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
        self._reply = quote(reply.decode(errors="replace").strip())
        if not reply.removeprefix(BOM_UTF8).lstrip().startswith(b"{"):
            self._fail(f"answered {self._reply}, which cannot be read: it is a stray line. {_ONE_LINE}")
        try:
            return self._reader.read(load_json(reply, "its answer"), game_of(visit.state))
        except FormatError as error:
            problem = str(error).partition("; if line")[0]  # that cure is for files
            self._fail(f"answered {self._reply}, which cannot be read: {problem}")

    def confirm(self, visit: Visit, outcome: Outcome) -> None:
        """After a stray line of JSON each answer is to an earlier request, and asking twice shows that."""
        first, again = self._reply, self.ask(visit)
        if _shape(again) != _shape(outcome) or differing(outcome, again):
            self._fail(
                f"answered one request with {first}, and then with {self._reply}. Either it has written a "
                f"stray line, or its answers depend on earlier requests. {_ONE_LINE}"
            )

    def _fail(self, problem: str) -> NoReturn:
        error = ProgramError(f"the program {quote(self.command)} {problem}")
        error.request = self._request
        if said := b"".join(self._errors.copy()).decode(errors="replace").strip():
            error.add_note(f"it wrote: {said}")
        raise error from None


def _shape(outcome: Outcome) -> set[object]:
    return {*outcome, *outcome.get("things", ())}


class ProgramPair(Pair):
    def __init__(self, ours: Visit, program: Program) -> None:
        self._program, theirs = program, program.ask(ours)
        things = things_of(ours.state, theirs.get("things", ()))
        super().__init__(ours, None, (outcome_of(ours.state, things), theirs))
        if self.differing:
            program.confirm(ours, theirs)

    def then(self, action: Action) -> Pair:
        return ProgramPair(self.ours.then(action), self._program)

    def keys(self) -> list[str]:
        answer = self.outcomes[1]
        inner = dict.fromkeys(f"position.{key}" for _, key in answer.get("things", ()))
        return [*(key for key in answer if key != "things"), *inner]
