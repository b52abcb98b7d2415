"""The site's finished matches, a batch at a time. No transaction or cursor stays open between batches."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from django.db.models import Prefetch, Q, QuerySet

from arena.export.lines import Shape, lines_of
from arena.export.selection import Selection
from arena.filtering import MatchFilter
from arena.ladders.models import Ladder
from arena.matches.game_code import run_game_code
from arena.matches.games import absence, installed
from arena.matches.models import Match
from arena.matches.records import record_of
from arena.refusals import Refused
from arena.submissions.games import GameUnavailable
from arena.submissions.models import Bot, Submission
from engines import Json

BATCH = 200


def stored_records(wanted: Selection) -> Iterator[Json]:
    """In order of id. An unknown game, ladder or bot raises at once, before the first record is read."""
    return in_batches(_matches(wanted), wanted.after)


def stored_lines(wanted: Selection, shape: Shape, with_state: bool, final: bool = False) -> Iterator[bytes]:
    """The lines of each match. Training rows leave out any match that its game cannot replay."""
    if shape == "records":
        return (lines_of(record, shape) for record in stored_records(wanted))
    matches = _matches(wanted).filter(installed())
    game = (
        wanted.game or Ladder.objects.filter(slug=wanted.ladder or "").values_list("game", flat=True).first()
    )
    if game and (note := absence(game)):
        raise Refused("rows", f"Training rows need the game. {note}")
    return _rows(in_batches(matches, wanted.after), with_state, final)


def _rows(records: Iterator[Json], with_state: bool, final: bool) -> Iterator[bytes]:
    for record in records:
        what = f"the training rows of match {record['id']}"
        with suppress(GameUnavailable):
            yield run_game_code(
                record["game"], what, partial(lines_of, record, "rows", with_state, final=final)
            )


def _matches(wanted: Selection) -> QuerySet[Match]:
    ladder = Ladder.objects.filter(slug=wanted.ladder).first() if wanted.ladder else None
    if wanted.ladder and ladder is None:
        raise Refused("ladder", f"There is no ladder {wanted.ladder!r:.60}. Give its address's last part.")
    bots = [bot.pk for bot in _bots(wanted.bot)] if wanted.bot else None
    finished = MatchFilter(
        wanted.game,
        ladder,
        status=Match.Status.FINISHED,
        since=wanted.since,
        until=wanted.until,
        bots=bots,
        purpose=wanted.purpose,
    )
    return finished.all()


def _bots(text: str) -> QuerySet[Bot]:
    owner, _, name = text.partition("/")
    named = Q(name__iexact=text) | Q(owner__username__iexact=owner, name__iexact=name)
    bots = Bot.objects.filter(named)
    if re.fullmatch("[1-9][0-9]{0,17}", text):  # A number is an id if a bot has it, and otherwise a name.
        bots = by_id if (by_id := Bot.objects.filter(pk=int(text))).exists() else bots
    if not bots.exists():
        raise Refused("bot", f"There is no bot {text!r:.60}. Give its name, owner/name or id.")
    return bots


def in_batches(matches: QuerySet[Match], after: int) -> Iterator[Json]:
    # A batch's seats share a few submissions, so those are fetched once and not joined to each seat.
    submissions = Submission.objects.select_related("bot", "owner").defer("log")
    whole = Match.objects.select_related("deal", "move_log").order_by("pk")
    whole = whole.prefetch_related("seats", Prefetch("seats__submission", submissions), "seats__person")
    while ids := list(matches.filter(pk__gt=after).order_by("pk").values_list("pk", flat=True)[:BATCH]):
        yield from map(record_of, whole.filter(pk__in=ids))
        after = ids[-1]
