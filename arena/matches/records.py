"""Converts a match record to database rows, and the rows back to a record."""

import orjson
from django.db.models import Prefetch, QuerySet

from arena.accounts.models import User
from arena.matches.models import Match, Seat
from arena.matches.terms import stored_components
from arena.runner.record import FORMAT, hash_is_enough
from engines import GAMES, Json

_MADE_BY = {"b": "bot", "f": "forced", "p": "passive", "h": "person"}
_LETTERS = {by: letter for letter, by in _MADE_BY.items()}


def columns_of(record: Json) -> dict[str, str | bool]:
    """What `leases.finish` stores. Lists go as text, since the driver is slow to quote their items."""
    moves = record["moves"]
    cpu_us = [0] * len(record["seats"])
    for move in moves:
        cpu_us[move["seat"]] += move["cpu_us"]
    seats = []
    for number, seat in enumerate(record["seats"]):
        fault = seat["fault"] or {"kind": "", "turn": None, "message": ""}
        seats.append(
            {
                "number": number,
                "rank": seat["rank"],
                "score": seat["score"],
                "cpu_ms": cpu_us[number] // 1000,
                "fault": fault["kind"],
                "fault_turn": fault["turn"],
                "fault_message": fault["message"],
                "log": seat.get("log", ""),
                "build": seat.get("build", ""),
            }
        )
    return {
        "has_fault": any(seat["fault"] for seat in seats),
        "seats": orjson.dumps(seats).decode(),
        "moves": "\n".join([move["move"] for move in moves]),
        "movers": _array([move["seat"] for move in moves]),
        "cpu_us": _array([min(move["cpu_us"], 2**31 - 1) for move in moves]),
        "made_by": "".join([_LETTERS[move["by"]] for move in moves]),
    }


def _array(numbers: list[int]) -> str:
    return "{" + orjson.dumps(numbers).decode()[1:-1] + "}"


def with_seats(matches: QuerySet[Match]) -> QuerySet[Match]:
    """Fetches all that `summary_of` reads, in two queries."""
    seats = Seat.objects.select_related("submission__bot", "submission__owner").defer("submission__log")
    return matches.prefetch_related(Prefetch("seats", seats.select_related("person")))


def with_deal_and_seats() -> QuerySet[Match]:
    return with_seats(Match.objects.select_related("deal"))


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
    owner = seat.submission.owner if seat.submission else seat.person
    return {
        "bot": seat.name,
        "owner": owner.username if owner else "",
        "submission": seat.submission_id,
        "score": seat.score if finished else None,
        "rank": seat.rank if finished else None,
        "fault": fault if finished and seat.fault else None,
    }


def record_of(match: Match) -> Json:
    """The public record, format 1. It has `seed` and `moves` only once the match is finished.

    It runs none of the game's code, so it works for a game that is broken or removed.
    """
    deal, game = match.deal, GAMES.get(match.game)
    record: Json = {
        "format": FORMAT,
        "game": deal.game,
        "rules": deal.rules,
        "components": deal.components_id,
        "seed": f"{int(deal.seed, 16):032x}",
        "clock": deal.clock.as_json(),
    }
    if game is None or not hash_is_enough(game, deal.components_id):
        record["component_set"] = stored_components(deal.components_id)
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
    rows = match.seats.exclude(submission=None).values_list("number", "submission__owner", "log__text")
    return {number: text or "" for number, owner_id, text in rows if reader.may_manage(owner_id)}
