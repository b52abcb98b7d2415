import csv
import io
import json
from zipfile import ZipFile

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from arena.accounts.models import User
from arena.ladders import entries
from arena.ladders.archive import archive
from arena.ladders.configuration import change_ladder
from arena.ladders.entries import enter
from arena.ladders.models import Ladder
from arena.ladders.moderation import disqualify, rerate
from arena.ladders.scheduling import advance_ladders
from arena.matches.models import Match
from arena.stats.rater import UNKNOWN
from arena.submissions.models import Submission
from arena.submissions.uploads import conclude, go_back_to, set_retired
from tests.cast import ready, upload
from tests.ladders.league import board, entered, open_matches, pass_deadline, play_queue, play_until_rest


def phase():
    return Ladder.objects.get(slug="cup").phase


def test_finals_start_fresh_give_everyone_the_set_matches_and_are_kept_for_good(cup):
    strong, *_ = entered(cup, "strong", "a", "b", "crasher")
    advance_ladders(), play_queue(), advance_ladders()
    unplayed = list(open_matches())
    pass_deadline(cup), advance_ladders()
    assert phase() == "finals"
    assert {Match.objects.get(pk=match.pk).status for match in unplayed} == {"cancelled"}
    assert {rating.skill for rating in board(cup).values()} == {UNKNOWN}

    play_until_rest()
    final = {name: (rating.submission, rating.skill, rating.matches) for name, rating in board(cup).items()}
    assert phase() == "finished"
    assert [*final][::3] == ["strong", "crasher"]
    assert [matches for *_, matches in final.values()] == [8] * 4

    ready(strong.owner, "strong", "print('too late')"), set_retired(strong.bot, True)
    assert not advance_ladders()
    assert rerate(cup) == 0
    assert {name: (r.submission, r.skill, r.matches) for name, r in board(cup).items()} == final
    with pytest.raises(ValidationError, match="too late to change closes_at"):
        change_ladder(cup, closes_at=None)


@pytest.mark.parametrize(("verdict", "version"), [("ready", 2), ("rejected", 1)])
def test_an_upload_received_in_time_is_waited_for_and_a_later_one_ignored(cup, verdict, version):
    (first,) = entered(cup, "mine")
    in_time = upload(first.owner, "mine", "print('in time')")
    pass_deadline(cup)
    ready(first.owner, "mine", "print('late')"), advance_ladders()
    assert phase() == "closing"
    assert not open_matches().exists()
    conclude(in_time, verdict, "")
    advance_ladders()
    assert board(cup)["mine"].submission.version == version


def test_going_back_counts_before_the_deadline_and_not_after(cup):
    (first,) = entered(cup, "mine")
    second = ready(first.owner, "mine", "print(2)")
    go_back_to(first), advance_ladders(), pass_deadline(cup)
    go_back_to(first), go_back_to(second), advance_ladders()
    assert board(cup)["mine"].submission == first


def test_the_freeze_waits_a_moment_for_uploads_on_their_way_to_the_database(cup):
    entered(cup, "mine")
    Ladder.objects.update(closes_at=timezone.now())
    advance_ladders()
    assert phase() == "closing"


def test_house_bots_join_the_finals_only_when_a_table_needs_them(cup):
    *_, last = entered(cup, "a", "b", "c", "d")
    pass_deadline(cup), advance_ladders()
    assert board(cup).keys() == set("abcd")
    disqualify(last.bot.entries.get(), "It was copied.")
    play_until_rest()
    assert board(cup).keys() == {"a", "b", "c", "random", "greedy", "expert"}
    assert min(rating.matches for rating in board(cup).values()) >= 8


def test_a_ladder_that_nobody_entered_just_ends(cup):
    pass_deadline(cup), advance_ladders()
    assert (phase(), board(cup), Match.objects.count()) == ("finished", {}, 0)
    assert ZipFile(archive(cup)).namelist() == ["standings.csv", "ladder.json"]


def test_120_owners_who_upload_in_the_last_minute_all_play_the_finals(cup):
    change_ladder(cup, one_bot_each=True, finals_matches=4)
    owners = User.objects.bulk_create(User(username=f"pupil{number}") for number in range(120))
    for owner in owners:
        starter = io.BytesIO(b"print('the starter')")
        entries.upload(owner, cup.game, owner.username, "main.py", starter, timezone.now(), cup)
    pass_deadline(cup), advance_ladders()
    assert phase() == "closing"
    for submission in Submission.objects.filter(status="pending"):
        conclude(submission, Submission.Status.READY, "It passed.")
    play_until_rest()
    assert phase() == "finished"
    assert [rating.matches for rating in board(cup).values()] == [4] * 120


def test_the_archive_holds_safe_standings_and_the_sources_that_played(cup, owner):
    enter(cup, ready(owner, "=1+1/../x", "print('final')\n").bot)
    pass_deadline(cup)
    ready(owner, "=1+1/../x", "print('late')")
    play_until_rest(), cup.refresh_from_db()
    with archive(cup) as file, ZipFile(file) as zipped:
        rows = list(csv.DictReader(io.StringIO(zipped.read("standings.csv").decode("utf-8-sig"))))
        (mine,) = (row for row in rows if row["owner"] == "owner")
        assert [row["rank"] for row in rows] == ["1", "2", "3", "4"]
        assert mine["bot"] == "'=1+1/../x"
        assert zipped.read(f"{mine['folder']}/main.py") == b"print('final')\n"
        assert not any(".." in name for name in zipped.namelist())
        assert json.loads(zipped.read("ladder.json"))["phase"] == "finished"
