"""Runs inside the spectators' site: makes bots and sessions, and plays matches with made-up results."""

import json
import time

from django.test import Client

from arena.accounts.models import User
from arena.ladders.configuration import create_ladder
from arena.ladders.entries import enter
from tests.cast import GAME, finish_next
from tests.tournaments import event

MATCHES_A_SECOND = 4


def populate(bots, spectators):
    """Prints the pages to watch, and a session for each spectator. The first spectators own the bots."""
    submissions = event.field(bots)
    ladder = create_ladder(GAME, "watched", "Watched", house_matches=0)
    for submission in submissions:
        enter(ladder, submission.bot)
    pages = {"ladder": ladder.get_absolute_url()}
    pages["tournament"] = event.hold(submissions[:96], seats=4, deals=4).get_absolute_url()
    sessions = []
    for number in range(1, spectators + 1):
        client = Client()
        client.force_login(User.objects.get_or_create(username=f"owner{number}")[0])
        sessions.append(client.session.session_key)
    print(json.dumps({"pages": pages, "sessions": sessions}))


def play():
    """Until it is stopped, or for at most half an hour."""
    print("playing", flush=True)
    for _ in range(1800 * MATCHES_A_SECOND):
        finish_next(event.newest_wins)
        time.sleep(1 / MATCHES_A_SECOND)
