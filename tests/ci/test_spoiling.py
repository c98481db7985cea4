"""A spoilt file gives a `FormatError`, or else a state that plays to its end or to a stated limit."""

import json
import tomllib
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from sapiens_rules import (
    FormatError,
    IllegalActionError,
    PluginError,
    Record,
    Ruleset,
    SetupError,
    State,
    View,
)
from spoiling import spoil, spoil_text
from support import PROMOS, SAMPLES, examples, failure, load


def new_game(box):
    try:
        return Ruleset.load(components=box).new_game(2, 0)
    except SetupError as error:  # a sound box, but too small for two
        raise FormatError from error


READERS = {
    "save-1.json": lambda data: State.from_json(json.dumps(data)),
    "view-1.json": lambda data: View.from_json(json.dumps(data)).sample(0),
    "position-1.toml": load(*PROMOS).from_position,
    "components-1.toml": new_game,
}


def has_a_huge_counter(state):
    return any(count >= 200_000 for player in state.players for count in player.counters.values())


def plays_out(state, rng):
    for _ in range(2000):
        if state.is_over:
            break
        try:
            state = state.step(rng.choice(state.legal_actions()))[0]
        except PluginError as error:  # a save may hold more steaks than the hunt bonus can list
            return "more than 200,000 choices" in str(error) and has_a_huge_counter(state)
    return state.is_over and State.from_json(state.to_json()) == state and state.to_svg() and str(state)


@pytest.mark.filterwarnings("ignore:.*token is also held")
@pytest.mark.parametrize("name", READERS)
@settings(max_examples=examples(200))
@given(seed=st.integers(0, 2**32))
@example(seed=11656)  # gives the view 2**70 steaks
def test_spoilt_values(name, seed):
    data, rng = (json if name.endswith("json") else tomllib).loads((SAMPLES / name).read_text()), Random(seed)
    spoil(data, rng)
    try:
        state = READERS[name](data)
    except FormatError:
        return
    assert plays_out(state, rng)


@pytest.mark.filterwarnings("ignore:.*token is also held")
@pytest.mark.parametrize("name", ["record-1.toml", "save-1.json"])
@settings(max_examples=examples(200))
@given(seed=st.integers(0, 2**32))
def test_spoilt_text(name, seed):
    text = spoil_text((SAMPLES / name).read_text(), rng := Random(seed))
    try:
        state = State.from_json(text) if name.startswith("save") else Record.from_text(text).state
    except (FormatError, IllegalActionError):
        return
    assert plays_out(state, rng)


@pytest.mark.parametrize(
    ("read", "text", "problem"),
    [
        (State.from_json, " " * 2_000_001, "too large"),
        (State.from_json, "[" * 100_000, "nested too deeply"),
        (State.from_json, "[" * 41 + "1" + "]" * 41, "nested too deeply"),
        (State.from_json, "9" * 5000, "5000 digits"),
        (State.from_json, '{"a": 1, "a": 2}', "given twice"),
        (State.from_json, None, "expected text or bytes"),
        (Record.from_text, "a = " + "[" * 100_000, "nested too deeply"),
        (Record.from_text, "a." * 100_000 + "a = 1", "nested too deeply"),
        (Record.from_text, "a = " + "9" * 5000, "5000 digits"),
        (Record.from_text, "a = 1", "this is not a record"),
        (Record.from_text, b"\xef\xbb\xbf\r\n", "it is empty"),
    ],
    ids=lambda value: ascii(getattr(value, "__name__", value))[:20],
)
def test_input_past_the_limits_is_refused(read, text, problem):
    assert problem in failure(FormatError, read, text)


SEAT, HALF = {"board": "P1"}, {"front": "P1"}
BOX = {"tiles": {"camp/hunt": 1}, "left": [HALF], "right": [HALF]}
LIMITS = {
    "stack": (10_000, lambda n: load().from_position({"players": [SEAT] * 2, "stack": ["camp/hunt"] * n})),
    "counter": (10_000, lambda n: load().from_position({"players": [SEAT | {"counters": {"steak": n}}] * 2})),
    "food": (10**9, lambda n: load().from_position({"players": [SEAT | {"food": n}] * 2})),
    "copies": (1000, lambda n: Ruleset.load(components=BOX | {"tiles": {"camp/hunt": n}})),
    "halves": (100, lambda n: Ruleset.load(components=BOX | {"left": [HALF] * n})),
}


@pytest.mark.parametrize("name", LIMITS)
def test_a_limit_of_the_manual_is_the_last_value_that_is_read(name):
    most, read = LIMITS[name]
    read(most)
    assert str(most) in failure(FormatError, read, most + 1).replace(",", "")


def test_a_file_with_too_many_dots_in_its_keys_is_refused():
    keys = "".join(f"a{number}.b = 1\n" for number in range(20_001))
    assert "20,000" in failure(FormatError, load().from_position, keys)


@settings(max_examples=examples(200))
@given(st.integers(0, 2**32), st.booleans())
def test_a_spoilt_record_works_or_gives_a_format_error(seed, is_old):
    data = json.loads((SAMPLES / "stored-record-1.json").read_text("utf-8"))
    data = data if is_old else Record.from_dict(data).to_dict()
    spoil(data, Random(seed))
    try:
        record = Record.from_dict(data)
        assert record.view(0).describe(events=record.events)
        assert Record.from_json(record.to_json()) == record
        assert isinstance(record.until(len(record.actions) // 2).state, State)
        assert record.to_html()
        assert record.to_text()
    except FormatError:
        pass
