"""A tournament's matches: queueing a few at a time, and scoring them. Callers hold the tournament's lock."""

from collections import defaultdict
from datetime import UTC, datetime

from django.db.models import Prefetch, QuerySet

from arena.matches.backlog import Backlog
from arena.matches.models import Match, Seat
from arena.matches.queue import cancel, queue_deal
from arena.stats.points import Finish, Tally, score_match, score_unplayed
from arena.submissions.models import Submission
from arena.tournaments.models import Place, Table, TableMatch, Tournament

Scoring = TableMatch.Scoring

PURPOSE = "tournament"
NEVER = datetime(9000, 1, 1, tzinfo=UTC)


def top_up(tournament: Tournament, just_ended: int) -> None:
    """Keeps the same short backlog as a ladder does, so that all take turns on the workers."""
    waiting = _awaited(tournament).values_list("match__languages", flat=True)
    if not (deals := Backlog().deals_wanted(tournament.seats, just_ended, waiting)):
        return

    places = Place.objects.select_related("entrant__submission").defer("entrant__submission__log")
    tables = tournament.tables.filter(matches_left__gt=0, deals_to_queue__gt=0)
    for table in tables.prefetch_related(Prefetch("places", places))[:deals]:
        if (taken := min(deals, table.deals_to_queue)) > 0:
            _queue(tournament, table, taken)
            deals -= taken


def _queue(tournament: Tournament, table: Table, deals: int) -> None:
    seated = {place.position: place.entrant.submission for place in table.places.all() if not place.forfeited}
    lineup = [seated.get(position) or _filler(tournament) for position in range(tournament.seats)]
    TableMatch.objects.bulk_create(
        TableMatch(match=match, tournament=tournament, table=table)
        for _ in range(deals)
        for match in queue_deal(tournament.terms(), lineup, PURPOSE, share=tournament.share)
    )
    table.deals_to_queue -= deals
    table.save(update_fields=["deals_to_queue"])


def _filler(tournament: Tournament) -> Submission:
    assert tournament.filler is not None, "the start chooses it"
    return tournament.filler


def score_ended(tournament: Tournament) -> int:
    """Adds each match that has ended to its table's tallies, once. Returns how many there were."""
    ended = _awaited(tournament).exclude(match__status__in=Match.OPEN)
    links = list(ended.values_list("match", "table", "match__status"))
    if not links:
        return 0
    played = {match for match, _, status in links if status == Match.Status.FINISHED}
    finishes: defaultdict[int, dict[int, Finish]] = defaultdict(dict)
    for seat in Seat.objects.filter(match__in=played):
        finishes[seat.match_id][seat.entrant] = Finish(seat.rank or 0, seat.score or 0, bool(seat.fault))

    tables = Table.objects.prefetch_related("places").in_bulk({table for _, table, _ in links})
    for match, pk, _ in links:
        places = tables[pk].places.all()
        if match in played:
            tallies = score_match([None if at.forfeited else finishes[match][at.position] for at in places])
        else:
            tallies = score_unplayed([not place.forfeited for place in places])
        for place, tally in zip(places, tallies, strict=True):
            place.tally = place.tally.plus(tally)
        tables[pk].matches_left -= 1

    Place.objects.bulk_update([at for table in tables.values() for at in table.places.all()], Tally._fields)
    Table.objects.bulk_update(tables.values(), ["matches_left"])
    TableMatch.objects.filter(pk__in=played).update(scoring=Scoring.COUNTED)
    TableMatch.objects.filter(pk__in={link[0] for link in links} - played).update(scoring=Scoring.DRAWN)
    return len(links)


def hold(tournament: Tournament) -> None:
    """Stops workers from claiming the matches that the tournament has already queued."""
    _queued(tournament).exclude(held_until=NEVER).update(held_until=NEVER)


def release(tournament: Tournament) -> None:
    _queued(tournament).filter(held_until=NEVER).update(held_until=None)


def void(links: QuerySet[TableMatch]) -> None:
    """Cancels those that have not ended. None of them will be scored."""
    cancel(Match.objects.filter(pk__in=links.values("pk")))
    links.update(scoring=Scoring.VOID)


def _awaited(tournament: Tournament) -> QuerySet[TableMatch]:
    return tournament.matches.filter(scoring=Scoring.AWAITED)


def _queued(tournament: Tournament) -> QuerySet[Match]:
    return Match.objects.filter(pk__in=_awaited(tournament).values("pk"), status=Match.Status.QUEUED)
