"""What the library assumes of pluggy, pydantic and Hypothesis. `nox -s lowest` runs these on the oldest."""

import functools
from unittest import SkipTest

import pluggy
import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from hypothesis.database import InMemoryExampleDatabase
from hypothesis.stateful import initialize, run_state_machine_as_test
from pydantic import BaseModel
from pydantic_core import PydanticSerializationError

from sapiens_rules import Action, PluginError, Ruleset, State, View
from sapiens_rules.plugin import Bonus, Counter, Replace, hookimpl
from sapiens_rules.testing import RulesFault, machine_for
from support import failure, load, plugin

STATE = load().new_game(seed=1)


def passing_through(function):
    @functools.wraps(function)
    def wrapper(*arguments, **named):
        return function(*arguments, **named)

    return wrapper


def hooks():
    """A new function for each way to receive the options, with and without `self`."""

    def function(options):
        yield Counter(f"from-{options['cash_from']}")

    def with_default(options=None):
        yield from function(options)

    def method(self, options):
        yield from function(options)

    def method_with_default(self, options=None):
        yield from function(options)

    return {"module": [function, with_default], "class": [method, method_with_default]}


@given(
    st.sampled_from(["module", "instance", "class", "classmethod", "staticmethod"]),
    st.integers(0, 1),
    st.lists(st.just(passing_through), max_size=1),
    st.booleans(),
    st.sampled_from(["sapiens_state", "my_things"]),
)
def test_a_marked_hook_runs_at_every_load_however_it_is_written(
    home, which, decorators, is_marked_last, name
):
    mark = hookimpl(specname="sapiens_state")
    hook = hooks()["class" if home.startswith("class") else "module"][which]
    steps = [*decorators, *{"classmethod": [classmethod], "staticmethod": [staticmethod]}.get(home, [])]
    for step in [*steps, mark] if is_marked_last else [mark, *steps]:
        hook = step(hook)
    if home in ("module", "instance"):
        thing = type(functools)("house") if home == "module" else type("House", (), {})()
        setattr(thing, name, hook)
    else:
        thing = type("House", (), {name: hook})()
    for _ in range(2):
        assert "from-2" in Ruleset.load(thing)._rules.counters


def test_a_marked_callable_that_is_no_function_is_refused_as_that():
    thing = type("House", (), {})()
    thing.sapiens_state = hookimpl(functools.partial(list, ()))
    assert "is a partial, and pluggy takes only a function" in failure(PluginError, Ruleset.load, thing)


@pytest.mark.parametrize(
    ("decorators", "words"),
    [
        ([hookimpl, property], "is a property"),
        ([hookimpl, functools.cached_property], "is a cached_property"),
        ([functools.cache, hookimpl], "pluggy takes only a function"),
        ([hookimpl, functools.cache], "pluggy takes only a function"),
        ([lambda _: lambda self, *, options=None: [], hookimpl], "no keyword-only argument"),
    ],
)
def test_a_hook_that_could_not_work_is_refused(decorators, words):
    hook, thing = hooks()["class"][0], plugin(actions=[])
    for decorator in decorators:
        hook = decorator(hook)
    type(thing).sapiens_state = hook
    assert words in failure(PluginError, Ruleset.load, thing)


def test_a_generator_that_is_kept_between_loads_is_refused():
    kept = (Counter(name) for name in "ab")
    Ruleset.load(thing := plugin(state=kept))
    assert "used up; return a list" in failure(PluginError, Ruleset.load, thing)


def test_pluggy_calls_the_hooks(monkeypatch):
    called, start = [], pluggy.PluginManager.__init__

    def monitored(manager, project):
        start(manager, project)
        manager.add_hookcall_monitoring(lambda *_: None, lambda _, hook, found, __: called.extend(found))

    monkeypatch.setattr(pluggy.PluginManager, "__init__", monitored)
    Ruleset.load(thing := plugin(state=[]))
    assert [hook.function for hook in called if hook.plugin is thing] == [thing.sapiens_state]


def test_loading_runs_no_property_of_a_plugin():
    thing = plugin(state=[])
    type(thing).lazy = property(lambda self: 1 / 0)
    assert "house" in Ruleset.load(thing).plugins


class Reply(BaseModel):
    view: View | None = None
    state: State | None = None
    either: View | State | None = None
    actions: list[Action] = []


@pytest.mark.parametrize("dump", [Reply.model_dump, Reply.model_dump_json])
def test_a_view_field_never_sends_a_state(dump):
    reply = Reply(view=STATE.view(0))
    reply.view = STATE
    assert "holds a State" in failure((PydanticSerializationError, TypeError), dump, reply)


@pytest.mark.filterwarnings("error")
def test_a_model_reads_back():
    reply = Reply(view=STATE.view(0), state=STATE, either=STATE, actions=STATE.legal_actions())
    assert Reply.model_validate_json(reply.model_dump_json()) == reply


@given(st.sets(st.sampled_from(list(STATE.to_dict()["position"]))), st.sampled_from(["include", "exclude"]))
def test_include_and_exclude_work_in_a_state_as_in_a_dict(keys, how):
    class Plain(BaseModel):
        state: dict

    chosen = {how: {"state": {"position": keys}}}
    expected = Plain(state=STATE.to_dict()).model_dump(**chosen)["state"]
    assert Reply(state=STATE).model_dump(**chosen)["state"] == expected


def test_an_annotated_route_sends_a_view():
    app = FastAPI()

    @app.get("/")
    def show() -> View:
        return STATE.view(0)

    assert TestClient(app).get("/").json() == STATE.view(0).to_dict()


def camp_rules(shelter):
    return Ruleset.load(plugin(scene_bonuses=[Replace(Bonus("camp", lambda g: g.gain(shelter=shelter)))]))


def test_one_rulesets_machine_leaves_anothers_saved_failure_alone():
    usual = settings(database=InMemoryExampleDatabase(), derandomize=False, stateful_step_count=5)

    def fails(rules, phase):
        try:
            run_state_machine_as_test(machine_for(rules), settings=settings(usual, phases=[phase]))
        except RulesFault:
            return True
        except SkipTest:  # there was nothing to replay
            pass
        return False

    faulty = camp_rules(-1)
    assert fails(faulty, Phase.generate)
    assert not fails(camp_rules(3), Phase.reuse)
    assert fails(faulty, Phase.reuse)


def test_a_subclass_may_read_the_state_in_its_own_initialize():
    orders, starts = set(), set()

    class Mine(machine_for(load())):
        @initialize()
        def remember(self):
            orders.add(self._referee is None)
            starts.add(self.state)

        def teardown(self):
            pass

    run_state_machine_as_test(Mine, settings=settings(max_examples=20, stateful_step_count=3))
    assert orders == {True, False}
    assert len(starts) > 5
