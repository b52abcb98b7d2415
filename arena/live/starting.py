"""Starting a live match: on a new deal, or from a turn of a finished match."""

import secrets
from collections.abc import Sequence

from django.db import transaction

from arena.live import limits
from arena.live.models import LiveMatch, LiveSeat
from arena.live.opponents import can_play, chosen_opponents, default_opponent, stand_in
from arena.live.players import Player
from arena.live.positions import from_position, person_to_decide
from arena.live.queries import with_seats
from arena.long_polls import announce
from arena.matches.models import Match
from arena.matches.records import record_of, with_moves
from arena.matches.terms import default_terms
from arena.refusals import Refused
from arena.runner import Past
from arena.submissions.games import require_game
from arena.submissions.models import Submission


def start(
    player: Player, game: str, opponents: Sequence[int | None] | None = None, seat: int | None = None
) -> LiveMatch:
    """`opponents` fill the other seats in order, each a submission's id or None for an open seat.

    By default they are the house's `greedy` at the game's usual table size, and the seat is drawn at random.
    """
    engine = require_game(game)
    if opponents is None:
        opponents = [default_opponent(game).pk] * (engine.usual_players - 1)
    players = len(opponents) + 1
    if players not in engine.players:
        raise Refused("opponents", f"{engine.title} is for {engine.table_sizes} players, not {players}.")
    others = chosen_opponents(player, game, list(opponents))
    live = LiveMatch(seed=secrets.token_hex(16), **default_terms(engine))
    return _open(
        live, player, secrets.randbelow(players) if seat is None else _checked(seat, players), others
    )


def start_from(
    player: Player,
    match_id: int,
    turn: int,
    opponents: Sequence[int | None] | None = None,
    seat: int | None = None,
    game: str | None = None,
) -> LiveMatch:
    """Keeps a finished match's deal and its first `turn` moves. By default the player takes the seat to move.

    Unless `opponents` are given, the same bots play on. A house bot stands in for a person, and for a bot
    that can no longer play.
    """
    match = with_moves(Match.objects.filter(pk=match_id, status=Match.Status.FINISHED)).first()
    if match is None:  # Until then its seed is secret.
        raise Refused("from_match", f"There is no finished match {match_id}.")
    if game not in (None, match.game):
        raise Refused("game", f"Match {match_id} is a match of {match.game}, not {game}.")
    require_game(match.game)
    record, before = record_of(match), [seat.submission for seat in match.seats.all()]
    if not 0 <= turn < len(record["moves"]):
        raise Refused("turn", f"Match {match_id} has turns 0 to {len(record['moves']) - 1}, not {turn}.")
    seat = record["moves"][turn]["seat"] if seat is None else _checked(seat, len(before))

    others = before[:seat] + before[seat + 1 :]
    if not opponents:
        others = [each if each and can_play(each) else stand_in(match.game) for each in others]
    elif len(opponents) != len(others):
        raise Refused("opponents", f"Match {match_id} had {len(before)} players, not {len(opponents) + 1}.")
    elif None in opponents:
        raise Refused("opponents", "The replay shows this deal's hidden cards, so no seat can be left open.")
    elif list(opponents) != [each and can_play(each) and each.pk for each in others]:
        others = chosen_opponents(player, match.game, list(opponents))

    past, now = Past.of(record, turn), [*others[:seat], None, *others[seat:]]
    live = LiveMatch(seed=match.deal.seed, moves=past.moves, turn=turn, **match.deal.terms())
    live.from_match, live.first_turn = match, turn
    live.faults = [
        {"seat": number, "fault": fault, "log": ""}
        for number, fault in past.faults.items()
        if now[number] and now[number] == before[number]
    ]
    return _open(live, player, seat, others)


def _checked(seat: int, players: int) -> int:
    if not 0 <= seat < players:
        raise Refused("seat", f"With {players} players the seats are 0 to {players - 1}, not {seat}.")
    return seat


def _check_visitor_may_play(others: Sequence[Submission | None]) -> None:
    for other in others:
        if other is None:
            raise Refused("opponents", "Log in to invite a friend. Visitors play the house bots.")
        if not other.owner.is_house:
            raise Refused("opponents", f"Log in to play against {other.bot}. Visitors play the house bots.")


def _open(live: LiveMatch, player: Player, seat: int, others: Sequence[Submission | None]) -> LiveMatch:
    seats = [
        LiveSeat(submission=each, invitation="" if each else secrets.token_urlsafe(12)) for each in others
    ]
    seats.insert(seat, LiveSeat(**player.as_holder()))
    live.by_visitor = player.user is None
    if live.by_visitor:
        _check_visitor_may_play(others)
    live.languages = sorted({"python", *(each.language for each in others if each)})
    # If the first decision is a person's, they need not wait for the bots to start.
    people = {number for number, each in enumerate(seats) if not each.submission}
    live.waiting_for = from_position(live, len(seats), lambda state, _: person_to_decide(state, people))
    with transaction.atomic():
        limits.lock_seating()
        limits.check_room_for(player)
        limits.check_room_on_site(player)
        limits.count_start(player)
        live.save()
        for number, each in enumerate(seats):
            each.live, each.number = live, number
        LiveSeat.objects.bulk_create(seats)
        announce(live.topic)
    return with_seats(LiveMatch.objects.all()).get(pk=live.pk)
