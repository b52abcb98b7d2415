"""An upload does what it says, and a bot can be renamed."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from arena.ladders.entries import enter, retire
from arena.ladders.scheduling import advance_ladders
from arena.refusals import OverQuota
from arena.submissions.house import house_submission
from arena.submissions.models import Bot
from arena.submissions.uploads import conclude
from tests.api.calls import call, refusal, send_file
from tests.cast import GAME, ready, upload
from tests.ladders.league import pass_deadline
from tests.web.playing import contest


def send(client, content, name, **fields):
    form = {"game": GAME, "name": name, "file": SimpleUploadedFile("main.py", content), **fields}
    return client.post("/submit/", form, follow=True).text


def is_retired(submission):
    return Bot.objects.get(pk=submission.bot_id).retired


def test_earlier_files_under_a_new_name_never_enter_other_files(client, owner):
    first, second, cup = ready(owner, "ada", "1"), ready(owner, "ada", "2"), contest()
    client.force_login(owner)
    words = "These very files are already ada v1, and ada has moved on to v2."
    assert words in send(client, b"1", "final", ladder="cup")
    status, detail = refusal(send_file(owner, b"1", name="final", ladder="cup"))
    assert (status, words in detail) == (400, True)
    assert (cup.entries.count(), Bot.objects.get().current) == (0, second)

    send(client, b"1", "ada", ladder="cup")
    assert cup.entries.get().rating.submission == first


def test_current_files_under_a_new_name_enter_their_bot_and_point_to_renaming(client, owner):
    sent, cup = ready(owner, "ada", "1"), contest()
    client.force_login(owner)
    assert "To call it final, rename ada on its page." in send(client, b"1", "final", ladder="cup")
    assert cup.entries.get().rating.submission == sent


def test_a_retired_bots_files_under_a_new_name_enter_nothing(owner):
    sent, cup = ready(owner, "ada", "1"), contest()
    retire(sent.bot, True)
    assert "ada is retired" in refusal(send_file(owner, b"1", name="final", ladder="cup"))[1]
    assert (cup.entries.count(), is_retired(sent)) == (0, True)


def test_only_an_upload_that_passes_brings_a_retired_bot_back(owner):
    first = ready(owner, text="1")
    retire(first.bot, True)
    broken = upload(owner, text="2")
    assert is_retired(first)
    conclude(broken, "rejected", "It crashed.")
    assert is_retired(first)
    assert not is_retired(ready(owner, text="3"))


def test_a_bot_retired_after_an_upload_stays_retired_when_that_passes(owner):
    first = ready(owner, text="1")
    retire(first.bot, True)
    second = upload(owner, text="2")
    retire(first.bot, True)
    conclude(second, "ready", "It passed.")
    assert is_retired(first)


def test_a_bot_that_may_come_back_counts_towards_the_quota(owner, settings):
    settings.BOTYARD_BOTS_PER_GAME = 1
    retire(ready(owner, "old").bot, True)
    upload(owner, "old", "2")
    with pytest.raises(OverQuota):
        upload(owner, "new")


@pytest.mark.parametrize("verdict", ["ready", "rejected"])
def test_a_retired_bot_reaches_the_finals_if_its_timely_upload_passes_later(owner, verdict):
    bot, cup = ready(owner, text="1").bot, contest()
    enter(cup, bot)
    retire(bot, True)
    assert send_file(owner, b"2", ladder="cup").status_code == 201
    pass_deadline(cup)
    advance_ladders()
    conclude(last := bot.submissions.get(version=2), verdict, "")
    advance_ladders()
    entry = cup.entries.get()
    finalist = entry.rating and entry.rating.submission
    assert (finalist, entry.retired) == ((last, False) if verdict == "ready" else (None, True))


def test_a_renamed_bot_keeps_its_versions_and_takes_uploads_under_its_new_name(client, owner):
    bot = ready(owner, "ada", "1").bot
    client.force_login(owner)
    page = client.post(f"/bots/{bot.pk}/rename/", {"name": " Ada  Two "}, follow=True).text
    assert "It is now called Ada Two." in page
    assert str(upload(owner, "ada two", "2")) == "Ada Two v2"
    renamed = call(
        "post", f"bots/{bot.pk}/rename", owner, data={"name": "ADA TWO"}, content_type="application/json"
    )
    assert renamed.json()["name"] == "ADA TWO"


def test_a_name_that_is_taken_or_unfit_is_refused_and_so_is_a_house_bot(client, house_bots, owner, staff):
    bot = ready(owner, "ada").bot
    retire(ready(owner, "zed").bot, True)
    client.force_login(staff)
    for target, name, words in [
        (bot, "ZED", "already has a retired bot called zed"),
        (bot, "a\u200bb", "invisible or control characters"),
        (house_submission(GAME, "random").bot, "dice", "A house bot cannot be renamed"),
    ]:
        assert words in client.post(f"/bots/{target.pk}/rename/", {"name": name}).text
        assert Bot.objects.get(pk=target.pk).name == target.name
