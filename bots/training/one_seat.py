"""The Gymnasium environment, in which the learner plays one seat and bots play the others."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, SupportsIndex

import gymnasium
import numpy
from gymnasium.envs.registration import EnvSpec
from gymnasium.spaces import Box, Discrete
from numpy.typing import NDArray

from bots.features import Features, NoMove
from bots.training import episodes
from bots.training.opponents import Opponent, OpponentName
from engines import Game, Json
from engines.referee import Referee

Observation = NDArray[numpy.float32]

MOST_DEALS_WITHOUT_A_CHOICE = 100


class OneSeatEnv(gymnasium.Env[Observation, SupportsIndex]):
    """The opponents sit clockwise from the learner, whose seat is drawn at each reset unless it is given."""

    metadata = {"render_modes": episodes.RENDER_MODES, "render_fps": 1}
    seat: int
    """The learner's seat in this episode."""

    def __init__(
        self,
        game: str | os.PathLike[str] | Game[Any],
        opponents: Sequence[OpponentName],
        seat: int | None = None,
        components: Mapping[str, Any] | None = None,
        rules: int | None = None,
        version: int = 1,
        render_mode: str | None = None,
    ) -> None:
        if isinstance(opponents, str):
            raise TypeError(f"Give a list with an opponent for each other seat, such as [{opponents!r}] * 3.")
        self.features = features = Features(game, 1 + len(opponents), components, rules, version)
        if seat is not None and seat not in range(features.players):
            raise ValueError(f"There is no seat {seat!r} here. Give 0 to {len(opponents)}.")
        self.render_mode = episodes.checked_render_mode(render_mode)
        self.observation_space = Box(*features.bounds())
        self.action_space = Discrete(features.actions)
        arguments = {"game": game, "opponents": opponents, "seat": seat, "components": components}
        arguments |= {"rules": rules, "version": version}
        self.spec = EnvSpec(f"botyard/{features.game.slug}", f"{__name__}:OneSeatEnv", kwargs=arguments)
        self._opponents = [Opponent(name, features) for name in opponents]
        self._fixed_seat = seat
        self._is_over = True

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Observation, Json]:
        super().reset(seed=seed)
        # A short game can end before the learner's first choice.
        for _ in range(MOST_DEALS_WITHOUT_A_CHOICE):
            self._deal()
            self._go_to_next_choice()
            if not self._is_over:
                return self._observed({})
        raise RuntimeError("The learner's seat never gets a choice in this game against these opponents.")

    def _deal(self) -> None:
        features, deal = self.features, int(self.np_random.integers(2**63))
        drawn = int(self.np_random.integers(features.players))
        self.seat = drawn if self._fixed_seat is None else self._fixed_seat
        self.game_state = features.game.new(features.players, deal, features.rules, features.components)
        self._referee = Referee(self.game_state, features.players)
        for distance, opponent in enumerate(self._opponents, 1):
            opponent.start((self.seat + distance) % features.players, deal)

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, Json]:
        """An action that the mask rules out ends the episode, since Gymnasium's own checks ignore masks."""
        if self._is_over:
            raise gymnasium.error.ResetNeeded("No game is in progress. Call reset() first.")
        try:
            move = self.features.move(self._view, action)
        except NoMove:
            move = None
        if move is None or move not in self.game_state.legal():
            self._is_over, reward, info = True, episodes.ILLEGAL_ACTION_REWARD, {"illegal_action": True}
        else:
            self._referee.play(move)
            self._go_to_next_choice()
            reward, info = 0.0, {}
            if self._is_over:
                reward = episodes.rewards(self.game_state.result().ranks)[self.seat]
                info = episodes.outcomes(self.game_state)[self.seat]
        observation, info = self._observed(info)
        return observation, reward, self._is_over, False, info

    def action_masks(self) -> NDArray[numpy.bool_]:
        """Which actions are legal now. sb3-contrib's MaskablePPO calls this."""
        if self._is_over:
            return numpy.zeros(self.features.actions, numpy.bool_)
        return self.features.mask(self._view, self.game_state.legal())

    def _go_to_next_choice(self) -> None:
        state, referee = self.game_state, self._referee
        while (seat := state.seat) is not None:
            if len(legal := state.legal()) == 1:
                referee.play(legal[0])
            elif seat == self.seat:
                break
            else:
                opponent = self._opponents[(seat - self.seat) % self.features.players - 1]
                referee.play(opponent.move(referee.ask()))
        self._is_over = state.seat is None

    def _observed(self, info: Json) -> tuple[Observation, Json]:
        self._view = self.game_state.view(self.seat)
        return self.features.encode(self._view), info | {"action_mask": self.action_masks().view(numpy.int8)}

    def render(self) -> Any:
        return episodes.rendered(self.game_state, self.seat, self.render_mode)
