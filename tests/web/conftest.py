from types import SimpleNamespace

import pytest

from arena.ladders.configuration import create_ladder
from arena.submissions.models import Submission
from arena.submissions.uploads import conclude
from tests.cast import GAME, ready, upload
from tests.web.playing import HOSTILE, SECRET, play


@pytest.fixture
def ladder(house_bots):
    return create_ladder(GAME, GAME, "Kyoto Protocol")


@pytest.fixture
def league(ladder, owner, rival):
    """One deal played on the default ladder. Every seat has a log, and the owner's texts are hostile."""
    mine, theirs = ready(owner, HOSTILE), ready(rival, "theirs")
    matches = play(4, logs={seat: f"[start] {SECRET} {seat} {HOSTILE}\n" for seat in range(4)})
    match = next(match for match in matches if match.seats.filter(submission=mine).exists())
    rejected = upload(owner, HOSTILE, "import nothing")
    conclude(rejected, Submission.Status.REJECTED, "It failed.", f"{SECRET} {HOSTILE}")
    seat = match.seats.get(submission=mine).number
    return SimpleNamespace(ladder=ladder, mine=mine, theirs=theirs, rejected=rejected, match=match, seat=seat)
