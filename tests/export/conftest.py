import json
from datetime import UTC, datetime

import pytest

from arena.ladders.configuration import create_ladder
from arena.matches.models import Match
from arena.matches.queue import queue_deal
from arena.matches.terms import default_terms
from botyard import cli
from engines import GAMES
from tests.cast import GAME, finish_next, ready
from tests.web.playing import SECRET, play


@pytest.fixture
def stored(house_bots, owner, rival):
    """Ids: a ladder's match with owner/007, another game's from 2020 with rival/theirs, and a queued one."""
    create_ladder(GAME, GAME, "Kyoto Protocol", house_matches=0)
    ready(owner, "007")
    (on_ladder,) = play(1, logs={0: SECRET})
    Match.objects.filter(status="queued").update(status="cancelled")
    theirs = ready(rival, "theirs", game="stinky-business")
    game = GAMES[theirs.game]
    old, unplayed, *_ = queue_deal(default_terms(game), [theirs] * game.players[0], "challenge")
    finish_next(faulted=[1])
    Match.objects.filter(pk=old.pk).update(finished_at=datetime(2020, 5, 1, 12, tzinfo=UTC))
    return on_ladder.pk, old.pk, unplayed.pk


@pytest.fixture
def export(capfd):
    """Runs the command in this process. Gives its status, its lines parsed, and what it said."""

    def export(*words):
        try:
            status = cli.main(["export", *map(str, words)])
        except SystemExit as stop:
            status = stop.code
        output, said = capfd.readouterr()
        return status, [json.loads(line) for line in output.splitlines()], said

    return export
