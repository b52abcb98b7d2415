"""A match record into rows, and the rows back into a record."""

from django.db.models import Prefetch, QuerySet

from arena.accounts.models import User
from arena.matches.models import Match, MoveLog, Seat, SeatLog
from arena.runner.record import new_record
from engines import Json

_MADE_BY = {"b": "bot", "f": "forced", "p": "passive"}


def store_record(match_id: int, record: Json) -> None:
    moves = record["moves"]
    MoveLog.objects.create(
        match_id=match_id,
        moves=[move["move"] for move in moves],
        seats=[move["seat"] for move in moves],
        cpu_us=[min(move["cpu_us"], 2**31 - 1) for move in moves],
        made_by="".join(move["by"][0] for move in moves),
    )
    logs = []
    for seat, result in zip(Seat.objects.filter(match=match_id), record["seats"], strict=True):
        seat.rank, seat.score = result["rank"], result["score"]
        seat.cpu_ms = sum(move["cpu_us"] for move in moves if move["seat"] == seat.number) // 1000
        if fault := result["fault"]:
            seat.fault, seat.fault_turn, seat.fault_message = fault["kind"], fault["turn"], fault["message"]
        seat.save(update_fields=["rank", "score", "cpu_ms", "fault", "fault_turn", "fault_message"])
        if result.get("log"):
            logs.append(SeatLog(seat=seat, text=result["log"]))
    SeatLog.objects.bulk_create(logs)


def with_seats(matches: QuerySet[Match]) -> QuerySet[Match]:
    """Fetches all that `summary_of` reads, in two queries."""
    seats = Seat.objects.select_related("submission__bot", "submission__owner").defer("submission__log")
    return matches.prefetch_related(Prefetch("seats", seats))


def with_moves(matches: QuerySet[Match]) -> QuerySet[Match]:
    """Fetches all that `record_of` reads, in two queries."""
    return with_seats(matches).select_related("deal", "move_log")


def summary_of(match: Match) -> Json:
    """What anyone may know of a match at any time."""
    finished = match.status == Match.Status.FINISHED
    return {
        "id": match.pk,
        "deal": match.deal_id,
        "game": match.game,
        "purpose": match.purpose,
        "status": match.status,
        "finished_at": match.finished_at and match.finished_at.isoformat(),
        "seats": [_seat(seat, finished) for seat in match.seats.all()],
    }


def _seat(seat: Seat, finished: bool) -> Json:
    # The match may have finished between the two queries. Its status, read first, decides.
    fault = {"kind": seat.fault, "turn": seat.fault_turn, "message": seat.fault_message}
    return {
        "bot": seat.submission.bot.name,
        "owner": seat.submission.owner.username,
        "submission": seat.submission_id,
        "score": seat.score if finished else None,
        "rank": seat.rank if finished else None,
        "fault": fault if finished and seat.fault else None,
    }


def record_of(match: Match) -> Json:
    """The public record, format 1. It has `seed` and `moves` only once the match is finished."""
    deal = match.deal
    record = new_record(deal.engine, deal.rules, deal.component_set, int(deal.seed, 16), deal.clock)
    record |= summary_of(match)
    if match.status != Match.Status.FINISHED:
        del record["seed"]
        return record
    log = match.move_log
    record["moves"] = [
        {"seat": seat, "move": move, "by": _MADE_BY[letter], "cpu_us": cpu_us}
        for seat, move, letter, cpu_us in zip(log.seats, log.moves, log.made_by, log.cpu_us, strict=True)
    ]
    return record


def private_logs(match: Match, reader: User) -> dict[int, str]:
    """The log of each seat that this user may read, by seat."""
    rows = match.seats.values_list("number", "submission__owner", "log__text")
    return {number: text or "" for number, owner_id, text in rows if reader.may_manage(owner_id)}
