"""Making a ladder, and changing one."""

from collections.abc import Collection
from itertools import count
from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Count

from arena.accounts.models import User
from arena.ladders import eligibility, ratings
from arena.ladders.deadlines import check_deadline
from arena.ladders.entries import enter_house_bots
from arena.ladders.models import Ladder
from arena.matches.terms import default_terms, store_components
from arena.refusals import Refused
from arena.submissions.games import GameUnavailable, require_game
from engines import GAMES, ComponentError, Game

TERMS = ["game", "seats", "rules", "components_id", "start_ms", "bank_ms", "increment_ms", "memory_mib"]
"""Ratings made under different terms do not compare, so these are fixed by the first match."""
CONTEST = ["opens_at", "closes_at", "finals_matches", "one_bot_each", "largest_team"]
"""These are fixed when the finals begin."""
MODEL = ["beta", "draw_probability", "match_weight"]
"""Changing one of these rates every match again."""

HOUSE_MATCHES = 40
"""The least that a new site plays of each game: enough for a leaderboard and some replays."""
SETTLED_SIGMA = 1 / 12
"""The default `rest_sigma`, as a share of beta. Among equals it takes about 250 four-player matches."""


def _defaults_for(game: Game[Any]) -> dict[str, Any]:
    """The fields that a new ladder takes from its game."""
    return {
        **default_terms(game),
        **{name: getattr(game, name) for name in MODEL},
        "seats": game.usual_players,
        "rest_sigma": round(game.beta * SETTLED_SIGMA, 2),
    }


def components_from(game: Game[Any], content: bytes) -> str:
    """Checks and stores a components.toml, and returns the value for `components_id`."""
    try:
        return store_components(game, game.read_components(content)).hash
    except ComponentError as error:
        raise ValidationError(str(error)) from error


@transaction.atomic
def create_ladder(game: str, slug: str, title: str, owners: Collection[User] = (), **fields: Any) -> Ladder:
    """`fields` are the Ladder's own, and default to the game's. Raises ValidationError."""
    try:
        fields = _defaults_for(require_game(game)) | {"is_default": slug == game} | fields
    except GameUnavailable as refusal:
        raise ValidationError({"game": str(refusal)}) from None
    ladder = Ladder(slug=slug, title=title, **fields)
    ladder.full_clean()
    _check_entry_rules(ladder, owners)
    try:
        ladder.save()
    except IntegrityError:  # The form was sent twice, and the other request came first.
        raise ValidationError({"slug": "A ladder with this address has just been made."}) from None
    ladder.owners.set(owners)
    enter_house_bots(ladder)
    return ladder


@transaction.atomic
def change_ladder(ladder: Ladder, owners: Collection[User] | None = None, **fields: Any) -> None:
    """Raises ValidationError and changes nothing if a field is wrong, or is in `fixed_fields`."""
    ladder.lock()
    changes = {name: value for name, value in fields.items() if getattr(ladder, name) != value}
    check_changeable(ladder, changes)
    try:
        check_deadline(changes.get("closes_at"))
    except Refused as refusal:
        raise ValidationError({refusal.field: str(refusal)}) from None
    draft = Ladder.objects.get(pk=ladder.pk)
    for name, value in changes.items():
        setattr(draft, name, value)
    draft.full_clean()
    if owners is not None or changes.keys() & {"kept_to", "one_bot_each"}:
        _check_entry_rules(draft, list(ladder.owners.all()) if owners is None else owners)
    if changes.keys() & {"closes_at", "one_bot_each", "largest_team"}:
        _check_teams(draft, changes, list(ladder.owners.all()) if owners is None else owners)

    ladder.update(**changes, resting=False)
    if owners is not None:
        ladder.owners.set(owners)
    if changes.keys() & MODEL:
        ratings.start_over(ladder)
        ratings.rate_batch(ladder)


def fixed_fields(ladder: Ladder) -> list[str]:
    """The fields that can no longer change."""
    if ladder.pk is None:
        return []
    fixed = [*TERMS] if ladder.matches.exists() else ["game"]
    if ladder.is_default:
        fixed += ["slug", "closes_at", "finals_matches", "one_bot_each", "largest_team"]
    if ladder.frozen_at:
        fixed += CONTEST + MODEL
    return fixed


def check_changeable(ladder: Ladder, names: Collection[str]) -> None:
    """Raises a ValidationError for each of these fields that is fixed, with the code "fixed"."""
    message = "It is too late to change %(field)s. %(why)s"
    if problems := {
        name: ValidationError(message, "fixed", {"field": name, "why": _why_fixed(ladder, name)})
        for name in fixed_fields(ladder)
        if name in names
    }:
        raise ValidationError(problems)


def _why_fixed(ladder: Ladder, name: str) -> str:
    if name in TERMS:
        return "The ladder's matches are played under it. Put it back, or add another ladder."
    if ladder.is_default:
        return "It is fixed on a game's default ladder. Put it back, or add another ladder."
    return "The finals have begun. Put it back, or reopen the ladder first."


def _check_entry_rules(ladder: Ladder, owners: Collection[User]) -> None:
    """Refuses restrictions that the bots already entered would break."""
    field = "kept_to" if ladder.kept_to_id and not owners else "owners"
    if ladder.is_default and (owners or ladder.kept_to_id):
        raise ValidationError({field: "A game's default ladder is open to everyone. Add another ladder."})
    if ladder.pk is None:
        return
    entered = User.objects.filter(
        bots__entries__ladder=ladder, bots__entries__disqualified="", is_house=False
    )
    bots = dict(entered.annotate(count=Count("pk")).order_by("username").values_list("username", "count"))
    if others := sorted(map(str, _shut_out(ladder, owners))):
        message = (
            f"Already entered: {', '.join(others)}. "
            "Choose them too, or first withdraw their bots under Entered bots."
        )
        raise ValidationError({field: message})
    if ladder.one_bot_each and (several := [name for name, entered in bots.items() if entered > 1]):
        message = (
            f"Entered with several bots: {', '.join(several)}. "
            "First withdraw their other bots under Entered bots."
        )
        raise ValidationError({"one_bot_each": message})


def _shut_out(draft: Ladder, owners: Collection[User]) -> set[User]:
    """The entered owners whom a change would leave out. Those who have left its class since do not count."""
    entered, stored = list(eligibility.competing(draft)), Ladder.objects.get(pk=draft.pk)
    before = eligibility.not_chosen(stored, entered, list(stored.owners.all()))
    return set(eligibility.not_chosen(draft, entered, owners)) - set(before)


def _check_teams(ladder: Ladder, changed: Collection[str], owners: Collection[User]) -> None:
    """Refuses a cap, or a change to a contest, that the teams already entered would break."""
    if problem := eligibility.among_teams(ladder, owners):
        field = next(name for name in ("largest_team", "one_bot_each", "closes_at") if name in changed)
        advice = "First mend that on the team's page, or withdraw a bot under Entered bots."
        raise ValidationError({field: f"{problem} {advice}"})


def install_default_ladders(games: Collection[str] = GAMES) -> None:
    """Gives each game its ladder, and every open ladder any new house bots. Safe to repeat."""
    for game in games:
        if not Ladder.objects.filter(game=game, is_default=True).exists():
            title = GAMES[game].title
            create_ladder(game, _free_slug(game), title, is_default=True, house_matches=HOUSE_MATCHES)
    for ladder in Ladder.objects.filter(game__in=list(games), frozen_at=None):
        with transaction.atomic():
            ladder.lock()
            enter_house_bots(ladder)


def _free_slug(game: str) -> str:
    """The game's own slug, or `slug-2` and so on if an older ladder has that address."""
    taken = {*Ladder.objects.values_list("slug", flat=True), *GAMES}
    if not Ladder.objects.filter(slug=game).exists():
        return game
    return next(slug for number in count(2) if (slug := f"{game}-{number}") not in taken)
