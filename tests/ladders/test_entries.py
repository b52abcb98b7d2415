import io

import pytest
from django.utils import timezone

from arena.ladders import entries
from arena.ladders.configuration import change_ladder, install_default_ladders
from arena.ladders.entries import enter, open_to, withdraw
from arena.ladders.moderation import disqualify
from arena.ladders.scheduling import advance_ladders
from arena.refusals import Refused
from arena.submissions.house import house_submission
from arena.submissions.models import Submission
from arena.submissions.uploads import conclude, set_retired
from tests.cast import GAME, ready
from tests.ladders.league import board, pass_deadline, play_queue


def send(ladder, owner, name):
    source = io.BytesIO(f"print({name!r})".encode())
    return entries.upload(owner, ladder.game, name, "main.py", source, timezone.now(), ladder).submission


def test_a_bot_is_on_the_default_ladder_by_itself_and_on_another_once_entered(ladder, cup, owner):
    bot = ready(owner, "mine").bot
    advance_ladders()
    assert ("mine" in board(ladder), "mine" in board(cup)) == (True, False)
    assert enter(cup, bot) == enter(cup, bot)
    assert "mine" in board(cup)
    with pytest.raises(Refused, match="retire it"):
        withdraw(ladder, bot)


def test_a_pending_upload_is_entered_and_plays_once_it_is_ready(cup, owner):
    submission = send(cup, owner, "mine")
    advance_ladders()
    assert "mine" not in board(cup)
    conclude(submission, Submission.Status.READY, "It passed.")
    advance_ladders()
    assert board(cup)["mine"].submission == submission


def test_only_chosen_owners_may_enter_and_a_refused_upload_leaves_nothing(ladder, cup, owner, rival):
    assert list(open_to(rival)) == [cup]
    change_ladder(cup, owners=[owner])
    assert (list(open_to(owner)), list(open_to(rival))) == ([cup], [])
    with pytest.raises(Refused, match="for chosen owners"):
        send(cup, rival, "theirs")
    assert not rival.bots.exists()


def test_one_bot_each_takes_new_versions_and_another_bot_only_after_a_withdrawal(cup, owner):
    change_ladder(cup, one_bot_each=True)
    first, second = ready(owner, "first").bot, ready(owner, "second").bot
    enter(cup, first)
    assert send(cup, owner, "first").version == 2
    with pytest.raises(Refused, match="you have entered first"):
        enter(cup, second)
    withdraw(cup, first), enter(cup, second)
    assert {"first", "second"} & board(cup).keys() == {"second"}


def test_leaving_and_returning_keeps_the_rating(cup, owner):
    bot = ready(owner, "mine").bot
    enter(cup, bot), advance_ladders(), play_queue(), advance_ladders()
    before = board(cup)["mine"]
    withdraw(cup, bot), enter(cup, bot)
    assert (board(cup)["mine"].matches, board(cup)["mine"].skill) == (4, before.skill)


def test_a_bot_that_cannot_play_is_refused_with_the_reason(cup, owner):
    with pytest.raises(Refused, match="does not play"):
        enter(cup, ready(owner, "other", game="stinky-business").bot)
    bot = ready(owner, "mine").bot
    disqualify(enter(cup, bot), "It was copied.")
    with pytest.raises(Refused, match="disqualified from Cup: It was copied"):
        enter(cup, bot)
    set_retired(bot, True), bot.refresh_from_db()
    with pytest.raises(Refused, match="is retired"):
        enter(cup, bot)


def test_nothing_changes_after_the_deadline(cup, owner):
    bot = ready(owner, "mine").bot
    enter(cup, bot), pass_deadline(cup)
    for late in (lambda: send(cup, owner, "mine"), lambda: enter(cup, bot), lambda: withdraw(cup, bot)):
        with pytest.raises(Refused, match=r"Cup closed at .* UTC"):
            late()
    assert bot.submissions.count() == 1
    assert not open_to(owner)


def test_a_house_bot_that_staff_withdrew_stays_out_after_a_restart(cup):
    withdraw(cup, house_submission(GAME, "expert").bot)
    install_default_ladders()
    assert board(cup).keys() == {"random", "greedy"}
