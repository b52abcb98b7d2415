"""Who a request is at a live match. Someone with no account is known by a secret key in their session."""

from dataclasses import replace

from django.contrib import messages
from django.http import HttpRequest

from arena.accounts.models import User
from arena.live.players import Player, new_visitor_key
from arena.web.access.clients import address_of

VISITOR_KEY = "visitor"
AS_A_GUEST = "You are playing as a guest, so only this browser can come back to your seat."


def player_of(request: HttpRequest) -> Player:
    user = request.user if isinstance(request.user, User) else None
    return Player(user, request.session.get(VISITOR_KEY, ""), address_of(request))


def player_to_seat(request: HttpRequest) -> Player:
    """A visitor who has no key is given one. `remember_seated` stores it, once they have a seat."""
    player = player_of(request)
    return player if player.user or player.visitor else replace(player, visitor=new_visitor_key())


def remember_seated(request: HttpRequest, player: Player) -> None:
    if not player.user:
        request.session[VISITOR_KEY] = player.visitor
        # The message also makes a visitor's form act once: see middleware/once.py.
        messages.info(request, AS_A_GUEST)
