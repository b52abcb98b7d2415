"""What a match is played under: a game, its rules version, a component set and a clock."""

from functools import lru_cache
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from arena.runner import Clock
from arena.submissions.games import require_game
from engines import GAMES, ComponentSet, Game, Json

_HOUR_MS = 3_600_000


class Components(models.Model):
    """A component set, shipped or not. It is kept for good, so that its matches can be replayed."""

    hash = models.CharField(primary_key=True, max_length=64)
    game = models.SlugField(db_index=False)
    data = models.JSONField()

    class Meta:
        verbose_name_plural = "components"

    def __str__(self) -> str:
        return f"{self.game} {self.hash[:12]}"


def store_components(game: Game[Any], components: ComponentSet[Any]) -> Components:
    defaults = {"game": game.slug, "data": components.data}
    return Components.objects.get_or_create(hash=components.hash, defaults=defaults)[0]


@lru_cache(maxsize=64)
def stored_components(hash: str) -> Json:
    """A set as it was stored. Reading it needs no game. Callers share the result, so never change it."""
    data: Json = Components.objects.get(hash=hash).data
    return data


@lru_cache(maxsize=64)
def _component_set(game: str, hash: str) -> ComponentSet[Any]:
    shipped = GAMES[game].components
    if hash == shipped.hash:
        return shipped
    return GAMES[game].component_set(stored_components(hash))


def between(least: float, most: float) -> list[Any]:
    """A field's `validators`."""
    return [MinValueValidator(least), MaxValueValidator(most)]


class Terms(models.Model):
    """The fields that a deal copies from whatever asked for it."""

    game = models.SlugField(db_index=False)
    rules = models.PositiveSmallIntegerField()
    components = models.ForeignKey(Components, models.PROTECT, related_name="+", db_index=False)
    start_ms = models.PositiveIntegerField(default=Clock.start_ms, validators=between(100, _HOUR_MS))
    bank_ms = models.PositiveIntegerField(default=Clock.bank_ms, validators=between(0, _HOUR_MS // 4))
    increment_ms = models.PositiveIntegerField(default=Clock.increment_ms, validators=between(0, 60_000))
    memory_mib = models.PositiveIntegerField(default=Clock.memory_mib, validators=between(16, 65_536))

    class Meta:
        abstract = True

    @property
    def engine(self) -> Game[Any]:
        """Raises GameUnavailable if the game is not installed."""
        return require_game(self.game)

    @property
    def clock(self) -> Clock:
        return Clock(self.start_ms, self.bank_ms, self.increment_ms, self.memory_mib)

    @property
    def component_set(self) -> ComponentSet[Any]:
        return _component_set(self.game, self.components_id)

    def terms(self) -> dict[str, Any]:
        """The fields, as keyword arguments for another model with terms."""
        return {
            "game": self.game,
            "rules": self.rules,
            "components_id": self.components_id,
            **self.clock.as_json(),
        }


def default_terms(game: Game[Any]) -> dict[str, Any]:
    """The newest rules, the shipped set and the default clock."""
    return {
        "game": game.slug,
        "rules": game.rules,
        "components_id": store_components(game, game.components).hash,
    }
