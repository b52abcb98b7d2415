"""The PettingZoo environment, in which the learner plays every seat."""

import os
from collections.abc import Mapping
from random import Random
from typing import Any, SupportsIndex

import numpy
from gymnasium.spaces import Box, Dict, Discrete
from numpy.typing import NDArray
from pettingzoo import AECEnv

from bots.features import Features, NoMove
from bots.training import episodes
from engines import Game, Json, State
from engines.parts import shared


class AllSeatsEnv(AECEnv):  # type: ignore[misc]
    """The agents are `player_0` and so on, by seat. Like bots, they are not asked to make forced moves."""

    game_state: State
    """The game in progress, secrets included."""

    def __init__(
        self,
        game: str | os.PathLike[str] | Game[Any],
        players: int | None = None,
        components: Mapping[str, Any] | None = None,
        rules: int | None = None,
        version: int = 1,
        render_mode: str | None = None,
    ) -> None:
        self.features = features = Features(game, players, components, rules, version)
        self.render_mode = episodes.checked_render_mode(render_mode)
        name = f"{features.game.slug.replace('-', '_')}_v{version}"
        self.metadata = {"name": name, "render_modes": episodes.RENDER_MODES, "is_parallelizable": False}
        self.possible_agents = [f"player_{seat}" for seat in range(features.players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        low, high = features.bounds()
        self.observation_spaces = {
            agent: Dict(observation=Box(low, high), action_mask=Box(0, 1, (features.actions,), numpy.int8))
            for agent in self.possible_agents
        }
        self.action_spaces: dict[str, Any] = {agent: Discrete(features.actions) for agent in self._seats}
        self.agents: list[str] = []
        self._seeds = Random()
        self._view: Json | None = None  # The view of the seat to move, once it has been built.

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Json | None = None) -> None:
        """Deals as `game.new` does with that seed. The seed also settles the deals of later resets."""
        if seed is None:
            seed = self._seeds.getrandbits(128)
        else:
            self._seeds.seed(int(seed))
        features = self.features
        self.game_state = features.game.new(features.players, seed, features.rules, features.components)
        self.agents = self.possible_agents[:]
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, Json] = {agent: {} for agent in self.agents}
        self._is_over = False
        self._go_to_next_choice()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        features, state, seat = self.features, self.game_state, self._seats[agent]
        if seat != state.seat or self._is_over:
            nothing = numpy.zeros(features.actions, numpy.int8)
            return {"observation": features.encode(state.view(seat)), "action_mask": nothing}
        view = self._view = self._view or state.view_in_parts(seat, shared)
        mask = features.mask(view, state.legal()).view(numpy.int8)
        return {"observation": features.encode(view), "action_mask": mask}

    def step(self, action: SupportsIndex | None) -> None:
        """An action that the mask rules out ends the game, as in PettingZoo's own board games."""
        if not self.agents:
            raise RuntimeError("No game is in progress. Call reset() first.")
        if self._is_over:
            self._was_dead_step(action)
            return
        state, agent = self.game_state, self.agent_selection
        if action is None:
            raise ValueError(f"{agent} is to move, so its action cannot be None.")
        try:
            move = self.features.move(self._view or state.view(state.seat), action)
        except NoMove:
            move = None
        if move is not None and move in state.legal():
            state.apply(move)
            self._go_to_next_choice()
        else:
            self.rewards[agent] = episodes.ILLEGAL_ACTION_REWARD
            self.infos[agent] = {"illegal_action": True}
            self._end()

    def _go_to_next_choice(self) -> None:
        state, self._view = self.game_state, None
        while len(legal := state.legal()) == 1:
            state.apply(legal[0])
        if state.seat is not None:
            self.agent_selection = self.possible_agents[state.seat]
            return
        self.rewards = dict(zip(self.agents, episodes.rewards(state.result().ranks), strict=True))
        self.infos = dict(zip(self.agents, episodes.outcomes(state), strict=True))
        self._end()

    def _end(self) -> None:
        self._is_over = True
        self.terminations = dict.fromkeys(self.agents, True)
        self._accumulate_rewards()

    def render(self) -> str | None:
        return episodes.rendered(self.game_state, None, self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""
