"""Dicts, pydantic, schemas, and the data that a client draws from."""

import json
import re
from importlib import metadata
from typing import get_args

import jsonschema
import pydantic
import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

import river
import sapiens_rules
from sapiens_rules import Action, Event, State, View, actions
from support import PROMOS, load, random_record, schema

RECORD = random_record(load(*PROMOS), moves=30)
THINGS = [RECORD.state, RECORD.state.view(0), RECORD.actions[0], RECORD.events[0][0], RECORD]


class Update(pydantic.BaseModel):
    view: View
    action: Action
    events: list[Event]


@pytest.mark.parametrize("thing", THINGS, ids=lambda thing: type(thing).__name__)
def test_to_dict_is_the_json(thing):
    assert (thing.to_dict(), type(thing).from_dict(thing.to_dict())) == (json.loads(thing.to_json()), thing)


def test_pydantic_fields():
    update = Update(view=THINGS[1], action=THINGS[2], events=RECORD.events[0])
    assert Update.model_validate_json(update.model_dump_json()) == update
    with pytest.raises(pydantic.ValidationError, match="plaec"):
        Update(view=THINGS[1], action={"type": "plaec"}, events=[])


def test_fastapi_requests_and_responses():
    app = FastAPI()

    @app.get("/view")
    def view() -> View:
        return THINGS[1]

    @app.post("/echo")
    def echo(update: Update) -> list[Event]:
        return update.events

    client = TestClient(app)
    body = {
        "view": client.get("/view").json(),
        "action": THINGS[2].to_dict(),
        "events": [THINGS[3].to_dict()],
    }
    assert (body["view"], client.post("/echo", json=body).json()) == (THINGS[1].to_dict(), body["events"])
    assert client.get("/openapi.json").status_code == 200


def test_the_schemas_pass_an_unknown_event_and_not_a_spoilt_one():
    validator = jsonschema.Draft202012Validator(schema("event"))
    assert validator.is_valid({"type": "from-the-future", "seat": 0, "cause": "X1", "more": 1})
    assert not validator.is_valid({"type": "gained", "seat": 0, "cause": "V2"})


def test_looks_and_cells_are_data():
    rules = load(river)
    assert (rules.looks["camp"], rules.looks["river"].colour) == (("#f08a24", "⌂"), river.RIVER.colour)
    board = json.loads(json.dumps(rules.new_game(2, 0).players[0].board.to_dict()))
    assert {cell["terrain"] for cell in board["cells"]} <= set(rules.looks)
    assert board["cells"][0] == {
        "cell": "a1",
        "column": 0,
        "row": 0,
        "terrain": "waterfall",
        "food": 0,
        "upper": 0,
        "lower": 0,
    }


def test_two_pictures_keep_their_ids_apart():
    one, other = (set(re.findall(r' id="(.+?)"', RECORD.state.to_svg(prefix=prefix))) for prefix in "ab")
    assert (len(one) > 140, one & other) == (True, set())


def test_the_union_of_actions_and_the_version():
    kinds = {getattr(actions, name) for name in actions.__all__} - {Action, actions.AnyAction}
    assert set(get_args(actions.AnyAction)) == kinds
    assert sapiens_rules.__version__ == metadata.version("sapiens-rules")
    assert isinstance(State.from_dict(RECORD.state.to_dict(), RECORD.state.rules), State)


def test_a_view_field_does_not_send_a_record():
    update = Update(view=THINGS[1], action=THINGS[2], events=[])
    update.view = RECORD
    with pytest.raises(Exception, match="this field is for View, and it holds a Record"):
        update.model_dump_json()
