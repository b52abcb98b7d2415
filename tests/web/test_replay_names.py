"""The match page gives the player names that tell its bots apart, and a link to the rules."""

import json
import re

from arena.accounts.models import User
from arena.matches.queue import queue_deal
from arena.matches.terms import default_terms
from engines import GAMES
from tests.cast import GAME, finish_next, random_record, ready


def test_two_owners_and_two_versions_of_one_name_are_told_apart(client, db):
    ann, bob = (User.objects.create(username=name) for name in ("ann", "bob"))
    lineup = [ready(ann, "ada", "# one"), ready(ann, "ada", "# two"), ready(bob, "ada"), ready(bob, "zed")]
    (match,) = queue_deal(default_terms(GAMES[GAME]), lineup, "challenge", rotate=False)
    finish_next(random_record)
    page = client.get(f"/matches/{match.pk}/").text
    settings = json.loads(re.search(r'id="replay-settings"[^>]*>(.*?)</script>', page)[1])
    names = dict(zip(lineup, ["ann/ada v1", "ann/ada v2", "bob/ada", "zed"], strict=True))
    assert settings["names"] == [names[seat.submission] for seat in match.seats.order_by("number")]
    assert client.get(settings["rules"]).templates[0].name == "games/rules.html"
