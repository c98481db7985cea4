"""Cases and whole games from a separate implementation of the rules."""

import json
from pathlib import Path

import pytest

from sapiens_rules import IllegalActionError
from support import load

FOLDER = Path(__file__).parent / "conformance"
CASES = [case for name in ("rules.json", "games.json") for case in json.loads((FOLDER / name).read_text())]


def decision(state):
    return {"seat": state.current_player, "legal": sorted(map(str, state.legal_actions()))}


@pytest.mark.filterwarnings("ignore:.*token is also held")
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_conformance(case):
    state = load(*case["plugins"], preset=case["preset"]).from_position(case["position"])
    for step in case["steps"]:
        assert decision(state) == {"seat": step["seat"], "legal": step["legal"]}
        state = state.apply(step["action"])
        assert [player.food for player in state.players] == step["food"]
        assert [player.shelter for player in state.players] == step["shelter"]
    if "winners" in case:
        assert decision(state) == {"seat": None, "legal": []}
        assert list(state.winners) == case["winners"]
    else:
        assert decision(state) == case["then"]
    for action, clause in case.get("refused", {}).items():
        with pytest.raises(IllegalActionError) as refusal:
            state.apply(action)
        assert refusal.value.clause == clause
