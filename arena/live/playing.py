"""What a person does in a live match. Each action is undone or refused if the match has moved on."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Now
from django.utils import timezone

from arena.accounts.models import User
from arena.live import limits
from arena.live.models import LiveMatch, LiveSeat
from arena.live.opponents import has_adviser, stand_in
from arena.live.players import Player, seat_of
from arena.live.positions import from_position, person_to_decide
from arena.live.queries import invited_seat
from arena.refusals import Forbidden, Refused, Stale
from engines import Event, State

MOST_MOVES_NAMED = 40


def _found(live_id: int, lock: bool = False) -> LiveMatch:
    rows = LiveMatch.objects.select_for_update(no_key=True) if lock else LiveMatch.objects.all()
    if (live := rows.filter(pk=live_id).prefetch_related("seats").first()) is None:
        raise Refused("", f"There is no live match {live_id}.")
    return live


def _seated(player: Player, live_id: int, lock: bool = False) -> tuple[LiveMatch, int]:
    live = _found(live_id, lock)
    if (seat := seat_of(live, player)) is None:
        raise Forbidden("", "You have no seat in this match.")
    _check_playing(live)
    return live, seat


def _check_playing(live: LiveMatch) -> None:
    if live.status != LiveMatch.Status.PLAYING:
        raise Stale("", f"This match is {live.status}.")


def _check_turn(live: LiveMatch, seat: int, turn: int) -> None:
    if turn != live.turn:
        when = "has passed" if turn < live.turn else "has not come"
        raise Stale("turn", f"Turn {turn} {when}. The match is at turn {live.turn}.")
    if live.waiting_for != seat:
        raise Stale("turn", "It is not your move.")


def move(player: Player, live_id: int, turn: int, move: str) -> None:
    """Makes the move if the match is still at that turn, so a move that is sent twice is made once."""
    live, seat = _seated(player, live_id)
    _check_turn(live, seat, turn)
    people = {each.number for each in live.seats.all() if not each.submission_id}

    def tried(state: State, _: list[Sequence[Event]]) -> tuple[list[str], int | None]:
        if move in (legal := list(state.legal())):
            state.apply(move)
        return legal, person_to_decide(state, people)

    legal, following = from_position(live, len(live.seats.all()), tried)
    if move not in legal:
        more = ", ..." * (len(legal) > MOST_MOVES_NAMED)
        options = ", ".join(legal[:MOST_MOVES_NAMED]) + more
        raise Refused("move", f"{move!r:.80} is not a legal move. The legal moves are: {options}.")
    made = live.adding([{"seat": seat, "move": move, "by": "person", "cpu_us": 0}])
    if not live.change(waiting_for=following, due=True, **made):
        raise Stale("turn", f"Turn {turn} has passed.")


def ask_hint(player: Player, live_id: int, turn: int) -> None:
    """A worker puts the answer in the match's `hint`. Asking again changes nothing."""
    live, seat = _seated(player, live_id)
    _check_turn(live, seat, turn)
    if not has_adviser(live.game):
        raise Refused("", "This game has no house bot that could give a hint.")
    live.change(Q(hint="", hint_wanted=False), hint_wanted=True, due=True, moved_at=Now())


def turn_to_take_back(live: LiveMatch, seat: int) -> int | None:
    """The seat's last decision, unless someone else has ever had a seat, or may yet take one."""
    others = (each for each in live.seats.all() if each.number != seat)
    if any(each.user_id or each.visitor or not each.submission_id for each in others):
        return None
    turns = range(live.turn - 1, live.first_turn - 1, -1)
    return next((turn for turn in turns if live.moves[turn]["by"] == "person"), None)


@transaction.atomic
def take_back(player: Player, live_id: int, turn: int) -> None:
    """Undoes the player's last decision and all that followed. `turn` is the last that they saw."""
    live, seat = _seated(player, live_id, lock=True)
    back = turn_to_take_back(live, seat)
    if turn > live.turn or (back is not None and back >= turn):
        raise Stale("turn", "The match has changed since you asked to take that move back.")
    if back is None:
        raise Refused("", "You can take back only a move of your own, and only when playing alone.")
    faults = [each for each in live.faults if (each["fault"]["turn"] or 0) < back]
    kept = {"moves": live.moves[:back], "turn": back, "faults": faults}
    _restart_bots(live, waiting_for=seat, hint="", hint_wanted=False, **kept)


def _restart_bots(live: LiveMatch, **fields: Any) -> None:
    live.change(epoch=live.epoch + 1, due=True, moved_at=Now(), **fields)


@transaction.atomic
def join(player: Player, live_id: int, invitation: str) -> int:
    """Takes the open seat with that invitation. Someone who has a seat keeps it, and gets no other."""
    limits.lock_seating()
    live = _found(live_id, lock=True)
    if (held := seat_of(live, player)) is not None:
        return held
    _check_playing(live)
    if any(player.has_sat_in(seat) for seat in live.seats.all()):
        raise Refused(
            "invitation", "You have seen another seat's cards in this match, so you can only watch."
        )
    if (seat := invited_seat(live, invitation)) is None:
        raise Refused("invitation", "That invitation has been used, or is not for this match. You can watch.")
    limits.check_room_for(player)
    LiveSeat.objects.filter(pk=seat.pk).update(invitation="", **player.as_holder())
    live.change(moved_at=Now())
    return seat.number


def replaceable_in(live: LiveMatch, seat: LiveSeat) -> float | None:
    """The seconds until another player may give this seat to a bot, or None if waiting will not do it."""
    if seat.is_open:
        return 0
    if live.waiting_for != seat.number:
        return None
    return max(0, (live.moved_at + limits.ABSENT_AFTER - timezone.now()).total_seconds())


@transaction.atomic
def replace(player: Player, live_id: int, number: int) -> None:
    """Gives an open seat, or that of a player who has kept the others waiting, to a house bot."""
    live, own = _seated(player, live_id, lock=True)
    seat = next((each for each in live.seats.all() if each.number == number), None)
    if seat is None or number == own:
        raise Refused("seat", f"Seat {number} is not another player's seat in this match.")
    if seat.submission_id:
        return
    if replaceable_in(live, seat) != 0:
        minutes = limits.ABSENT_AFTER.seconds // 60
        raise Refused("seat", f"{seat.name} can be replaced after keeping you waiting for {minutes} minutes.")
    _give_to_a_bot(live, seat)


def _give_to_a_bot(live: LiveMatch, seat: LiveSeat) -> None:
    LiveSeat.objects.filter(pk=seat.pk).update(submission=stand_in(live.game), invitation="")
    its_turn = live.waiting_for == seat.number
    _restart_bots(live, **({"waiting_for": None, "hint": "", "hint_wanted": False} if its_turn else {}))


@transaction.atomic
def leave(player: Player, live_id: int) -> None:
    """A bot takes the seat if anyone else is playing. Otherwise the match is abandoned."""
    live, own = _seated(player, live_id, lock=True)
    seats = list(live.seats.all())
    if any(not (seat.submission_id or seat.is_open or seat.number == own) for seat in seats):
        _give_to_a_bot(live, seats[own])
    else:
        limits.abandon(live.unchanged(), f"{seats[own].name} left.")


@transaction.atomic
def release_seats(owners: Collection[User]) -> None:
    """For accounts that are being deleted. They leave their matches, and house bots take over from theirs."""
    limits.lock_seating()
    theirs = LiveSeat.objects.filter(Q(user__in=owners, submission=None) | Q(submission__owner__in=owners))
    matches = LiveMatch.objects.filter(pk__in=theirs.values("live")).order_by("pk")
    for live_id in matches.filter(status=LiveMatch.Status.PLAYING).values_list("pk", flat=True):
        for seat in theirs.filter(live=live_id).select_related("user"):
            with suppress(Refused):  # It has just ended.
                if seat.submission_id:
                    _check_playing(live := _found(live_id, lock=True))
                    _give_to_a_bot(live, seat)
                else:
                    leave(Player(seat.user), live_id)
