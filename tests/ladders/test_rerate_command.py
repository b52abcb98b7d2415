from argparse import Namespace
from contextlib import nullcontext

import pytest

from arena.ladders.scheduling import advance_ladders
from botyard.commands import rerate
from botyard.errors import UsageError
from tests.ladders.league import play_queue


def test_rerate_says_whether_the_numbers_changed_and_names_the_ladders_there_are(ladder, capsys, monkeypatch):
    monkeypatch.setattr(rerate, "database", nullcontext)  # This test's database is running already.
    advance_ladders(), play_queue(), advance_ladders()
    assert rerate.run(Namespace(ladders=[])) == 0
    ladder.ratings.update(mu=0)
    rerate.run(Namespace(ladders=[ladder.slug]))
    assert capsys.readouterr().out.splitlines() == [
        "kyoto-protocol: 4 matches, the same ratings.",
        "kyoto-protocol: 4 matches, 3 ratings changed.",
    ]
    with pytest.raises(UsageError, match="This site has: kyoto-protocol"):
        rerate.run(Namespace(ladders=["cup"]))
