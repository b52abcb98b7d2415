"""An owner's storage: the quota, and freeing it without harm to anything that plays or was played."""

import io
from contextlib import closing
from datetime import timedelta
from random import Random

import pytest
from django.db import transaction
from django.utils import timezone

from arena.accounts import tokens
from arena.ladders.configuration import create_ladder
from arena.ladders.entries import enter, follow_bots
from arena.ladders.models import Entry, Ladder
from arena.ladders.scheduling import advance_ladders
from arena.matches.models import SeatLog
from arena.matches.queue import queue_deal
from arena.matches.terms import default_terms
from arena.refusals import OverQuota, Refused
from arena.storage import sweeper
from arena.storage.freeing import delete_unused_uploads, delete_upload
from arena.storage.usage import usage_of
from arena.submissions import uploads
from arena.submissions.models import Source, Submission
from arena.tournaments import lifecycle
from arena.trials.challenges import challenge
from engines import GAMES
from tests.access.overlap import Session
from tests.cast import GAME, finish_next, ready, upload
from tests.intake.packing import MAIN, zipped
from tests.tournaments.event import hold
from tests.web.playing import contest


@pytest.fixture(autouse=True)
def small_quota(settings, monkeypatch):
    settings.BOTYARD_STORAGE_MIB = 1
    monkeypatch.setattr(sweeper, "PAUSE_SECONDS", 0)


def heavy(owner, seed):
    data = zipped({"main.py": MAIN, "weights": Random(seed).randbytes(400_000)})
    submission = uploads.submit(owner, GAME, "bot", "bot.zip", io.BytesIO(data)).submission
    uploads.conclude(submission, Submission.Status.READY, "It passed.")
    return Submission.objects.get(pk=submission.pk)


def sweep(rounds=2):
    step = sweeper.StorageSweeper()
    for _ in range(rounds):
        step.sweep()


def is_erased(submission):
    return not Source.objects.get(pk=submission.source_id).archive


def played(submission, log):
    queue_deal(default_terms(GAMES[GAME]), [submission] * 2, "challenge", rotate=False)
    return finish_next(logs={0: log})


def test_an_upload_past_the_quota_is_refused_until_room_is_made(owner, staff):
    first, second = heavy(owner, 1), heavy(owner, 2)
    with pytest.raises(
        OverQuota, match=r"take 78\d KiB of your 1 MiB of storage, and this one needs 39\d KiB"
    ):
        heavy(owner, 3)
    assert Source.objects.count() == 2
    assert heavy(owner, 2) == second
    delete_upload(first)
    assert heavy(owner, 3).version == 3
    with pytest.raises(OverQuota):
        heavy(owner, 1)
    assert [heavy(staff, seed).version for seed in (1, 2, 3)] == [1, 2, 3]


def test_the_oldest_logs_make_room_and_say_so(owner, rival, client):
    theirs, mine = played(ready(rival), "x" * 300_000), heavy(owner, 1)
    oldest, middle, newest = (played(mine, "x" * 300_000) for _ in range(3))
    sweep()
    kept = SeatLog.objects.exclude(text="").values_list("seat__match", flat=True)
    assert sorted(kept) == [theirs.pk, middle.pk, newest.pk]
    heavy(owner, 2)
    sweep()
    assert (usage_of(owner).logs, usage_of(rival).logs) == (0, 300_000)

    client.force_login(owner)
    answer = client.get(f"/matches/{oldest.pk}/seats/0.log")
    assert (answer.status_code, "deleted to free" in answer.text) == (410, True)
    assert client.get(f"/matches/{oldest.pk}/seats/1.log").status_code == 200


def test_a_deleted_upload_keeps_its_replay_and_comes_back_when_it_is_sent_again(owner, client):
    old, new = heavy(owner, 1), heavy(owner, 2)
    match, token = played(old, "[start] Hello.\n"), {"Authorization": f"Bearer {tokens.issue(owner)}"}
    pages = [f"/api/v1/matches/{match.pk}", f"/matches/{match.pk}/frames/public.json"]
    before = [client.get(page).content for page in pages]
    usage = client.get("/api/v1/storage", headers=token).json()
    assert (usage["limit"], usage["logs"], usage["used"] - usage["uploads"]) == (1 << 20, 15, 15)

    assert client.delete(f"/api/v1/submissions/{old.pk}/source", headers=token).json()["status"] == "deleted"
    usage = client.delete("/api/v1/storage/logs", headers=token).json()
    assert (usage["logs"], [each["submission"] for each in usage["stored"]]) == (0, [new.pk])
    sweep()
    assert (is_erased(old), is_erased(new)) == (True, False)
    assert [client.get(page).content for page in pages] == before
    assert client.get(f"/api/v1/submissions/{old.pk}/source", headers=token).status_code == 410
    assert client.post(f"/api/v1/submissions/{old.pk}/go-back", headers=token).status_code == 400
    with pytest.raises(Refused, match="is deleted"):
        challenge(owner, old.pk, [new.pk])

    assert heavy(owner, 1) == old
    assert Source.objects.get(pk=old.source_id).bundle().hash == old.source_id


def test_files_stay_while_another_owner_or_a_queued_match_needs_them(owner, rival):
    shared, queued, theirs = ready(owner, "bot", "1"), ready(owner, "bot", "2"), ready(rival, "bot", "1")
    ready(owner, "bot", "3")
    queue_deal(default_terms(GAMES[GAME]), [queued] * 2, "challenge", rotate=False)
    delete_unused_uploads(owner)
    sweep()
    assert (theirs.source_id, is_erased(shared), is_erased(queued)) == (shared.source_id, False, False)
    finish_next()
    sweep(rounds=1)
    assert not is_erased(queued)
    sweep()
    assert (is_erased(shared), is_erased(queued)) == (False, True)


def test_files_are_not_erased_while_another_owner_is_uploading_them(transactional_db, owner, rival):
    deleted = ready(owner, "bot", "1")
    ready(owner, "bot", "2")
    delete_upload(deleted)
    with closing(Session()) as scheduler, transaction.atomic():
        upload(rival, "bot", "1")
        scheduler.run(sweep)
    assert not is_erased(deleted)


def test_what_plays_or_may_play_in_a_contest_cannot_be_deleted(owner, rival, house_bots):
    def refusal(submission):
        with pytest.raises(Refused) as caught:
            delete_upload(submission)
        return str(caught.value)

    entrant, finalist = ready(owner, "bot", "1"), ready(owner, "bot", "2")
    event, cup = hold([entrant, ready(rival)], name="Spring"), contest()
    enter(cup, finalist.bot)
    assert "entered in Spring" in refusal(entrant)
    assert "Retire bot to" in refusal(finalist)
    assert "being validated" in refusal(upload(owner, "other"))
    lifecycle.cancel(event)

    Submission.objects.update(received_at=timezone.now() - timedelta(hours=2))
    Ladder.objects.update(closes_at=timezone.now() - timedelta(hours=1))
    assert "yet to choose its finalists" in refusal(entrant)
    advance_ladders()
    uploads.set_retired(finalist.bot, True)
    assert "finalist of Cup" in refusal(finalist)
    delete_unused_uploads(owner)
    assert list(owner.submissions.filter(status="deleted")) == [entrant]


def test_a_retired_bot_whose_files_are_gone_is_not_seated_when_it_comes_back(owner):
    create_ladder(GAME, GAME, "Kyoto Protocol")
    only = ready(owner)
    follow_bots()
    uploads.set_retired(only.bot, True)
    delete_upload(only)
    uploads.set_retired(only.bot, False)
    follow_bots()
    sweep()
    assert is_erased(only)
    assert not Entry.objects.filter(Entry.RANKED).exists()
    assert ready(owner) == only
    follow_bots()
    assert Entry.objects.get(Entry.RANKED).rating.submission == only


def test_an_owner_frees_storage_on_a_phone(page, live_server, client, owner):
    heavy(owner, 1), played(heavy(owner, 2), "x" * 100_000), ready(owner, "a bot with quite a long name")
    client.force_login(owner)
    page.context.add_cookies(
        [{"name": "sessionid", "value": client.cookies["sessionid"].value, "url": live_server.url}]
    )
    page.set_viewport_size({"width": 360, "height": 740})
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{live_server.url}/account/")
    page.get_by_role("link", name="Storage").click()
    page.get_by_role("heading", name="of 1 MiB used").wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_role("button", name="Delete", exact=True).click()
    page.get_by_text("The files of bot v1 are deleted.").wait_for()
    page.get_by_role("button", name="Delete match logs").click()
    page.get_by_role("heading", name="392 KiB of 1 MiB used").wait_for()
