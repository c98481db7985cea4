"""The AEC environment."""

from __future__ import annotations

from operator import index
from typing import Any

import numpy as np
from gymnasium import logger, spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from .._api.arguments import assembly_of
from .._api.common import game_of
from .._api.state import Ruleset, State
from .._core.game import Game
from .._core.setup import seeded
from .._core.visibility import has_secrets
from .._model.actions import Action
from .._model.errors import NotationError, SetupError, quote, unknown
from ._numbering import Numbering
from ._observations import LARGEST, Observer, Vector

Observation = dict[str, Any]
_RENDER_MODES = ["ansi", "human"]
_METADATA = {"name": "sapiens_v0", "render_modes": _RENDER_MODES, "is_parallelizable": False}


def env(
    players: int = 2, rules: Ruleset | None = None, render_mode: str | None = None
) -> AECEnv[str, Observation, int]:
    """A `SapiensEnv`, in PettingZoo's wrapper that refuses calls out of order.

    Args:
        players: The number of agents.
        rules: By default the base game.
        render_mode: `"ansi"`, `"human"`, or None.
    """
    return OrderEnforcingWrapper(SapiensEnv(players, rules, render_mode))


class SapiensEnv(AECEnv[str, Observation, int]):
    """One agent for each seat. `game` is the whole `State`, so a fair agent does not read it."""

    metadata = _METADATA
    """The name and the render modes, as PettingZoo reads them."""
    game: State
    """The whole state, with every secret."""
    possible_agents: list[str]
    """`player_0` and so on, by seat."""
    action_spaces: dict[str, spaces.Space[int]]
    """Each agent's `action_space`."""
    observation_spaces: dict[str, spaces.Space[Observation]]
    """Each agent's `observation_space`."""
    state_space: spaces.Box
    """The space of `state()`."""
    render_mode: str | None
    """`"ansi"`, `"human"`, or None."""
    _numbering: Numbering
    _observer: Observer
    _legal: tuple[State, dict[int, Action]] | None

    def __init__(
        self, players: int = 2, rules: Ruleset | None = None, render_mode: str | None = None
    ) -> None:
        if render_mode is not None and render_mode not in _RENDER_MODES:
            raise SetupError(unknown("render mode", render_mode, _RENDER_MODES))
        self.render_mode = render_mode
        self.game = (Ruleset.load() if rules is None else Ruleset(assembly_of(rules))).new_game(players, 0)
        self._prepare()
        self._seeds = seeded(None)
        self.possible_agents = [f"player_{seat}" for seat in range(len(self.game.players))]
        shape, actions = self._observer.vector(self._seen_by(0), 0).shape, self._numbering.size
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}  # type: ignore[misc]
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-LARGEST, LARGEST, shape, np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.state_space = spaces.Box(-LARGEST, LARGEST, self.state().shape, np.float32)

    def observation_space(self, agent: str) -> spaces.Space[Observation]:
        """The space of an `agent`'s observations."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[int]:
        """The space of an `agent`'s action numbers."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """A `seed` gives the deal of `new_game`, and fixes those of later resets. No `options` are read."""
        if seed is None:
            seed = int(self._seeds.random() * 2**53)
        else:
            self._seeds = seeded(seed)
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._enter(self.game.rules.new_game(len(self.agents), seed))

    def observe(self, agent: str) -> Observation:
        """An `agent`'s `observation` and `action_mask`."""
        if agent not in self.possible_agents:
            raise SetupError(unknown("agent", agent, self.possible_agents))
        seat = self.possible_agents.index(agent)
        game, mask = self._seen_by(seat), np.zeros(self._numbering.size, np.int8)
        if seat == self.game.current_player:
            mask[[*self._legal_by_number(game)]] = 1
        return {"observation": self._observer.vector(game, seat), "action_mask": mask}

    def state(self) -> Vector:
        """The whole game with every secret, for training that may see it all."""
        return self._observer.whole(game_of(self.game))

    def _legal_by_number(self, game: Game) -> dict[int, Action]:
        """Kept from an observation to the step that follows it, which then has nothing to parse."""
        if self._legal is None or self._legal[0] is not self.game:
            legal = self.game.legal_actions()
            self._legal = self.game, dict(zip(self._numbering.numbers(game, legal), legal, strict=True))
        return self._legal[1]

    def _seen_by(self, seat: int) -> Game:
        """Without secrets, a view differs only in the order of the unseen tiles, which nothing here reads."""
        return game_of(self.game.view(seat) if has_secrets(game_of(self.game)) else self.game)

    def step(self, action: int) -> None:
        """Take an `action` by its number. An illegal one raises, and changes nothing."""
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
        else:
            legal = self._legal[1] if self._legal and self._legal[0] is self.game else {}
            is_number = hasattr(action, "__index__") and index(action) in legal
            self._enter(self.game.apply(legal[index(action)] if is_number else self.action_for(action)))

    def action_for(self, number: int) -> Action:
        """The action that a `number` stands for now."""
        if not hasattr(number, "__index__"):
            raise NotationError(f"an action is a whole number, not {quote(number)}")
        return self.game.rules.parse(
            self._numbering.text(self._seen_by(game_of(self.game).seat), index(number))
        )

    def number_for(self, action: Action | str) -> int:
        """The number of a legal `action`."""
        return self._numbering.numbers(game_of(self.game), [self.game.resolve(action)])[0]

    def render(self) -> str | None:
        """The whole table as text, secrets included."""
        if self.render_mode is None:
            logger.warn('there is nothing to render; make the environment with render_mode="ansi" or "human"')
        elif self.render_mode == "human":
            print(self.game)
        return str(self.game) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release. PettingZoo asks for this wherever there is a `render`."""

    def __getstate__(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in vars(self).items()
            if name not in ("_numbering", "_observer", "_legal")
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._prepare()

    def _prepare(self) -> None:
        self._legal = None
        self._numbering = Numbering(assembly_of(self.game.rules))
        self._observer = Observer(assembly_of(self.game.rules), self._numbering)

    def _enter(self, game: State) -> None:
        self.game = game
        self.rewards = {agent: _reward(game, seat) for seat, agent in enumerate(self.possible_agents)}
        self.terminations = dict.fromkeys(self.agents, game.is_over)
        self.agent_selection = self.possible_agents[game.current_player or 0]
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()


def _reward(game: State, seat: int) -> float:
    if not game.is_over:
        return 0.0
    if len(game.players) == 1:
        return float(game.scores[0])
    if len(game.winners) == len(game.players) and len(game.teams) > 1:
        return 0.0
    return 1.0 if seat in game.winners else -1.0
