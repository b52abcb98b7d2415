import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from arena.accounts import tokens
from arena.accounts.models import User
from arena.ladders.configuration import create_ladder
from arena.submissions import uploads
from arena.submissions.models import Bot, Submission
from tests.accounts.visits import at_once, let_pass
from tests.cast import GAME, ready, upload


@pytest.fixture(autouse=True)
def small_quotas(settings):
    settings.BOTYARD_BOTS_PER_GAME, settings.BOTYARD_UPLOADS_PER_DAY = 2, 5


def send(client, user, path, name, content=b"print()", filename="main.py", **fields):
    client.force_login(user)
    fields |= {"game": GAME, "name": name, "file": SimpleUploadedFile(filename, content)}
    return client.post(path, fields, headers={"Authorization": f"Bearer {tokens.issue(user)}"})


def test_a_bot_too_many_is_refused_before_its_file_is_read_by_form_and_api_alike(client, owner):
    upload(owner, "one"), upload(owner, "two")
    form, api = (
        send(client, owner, path, "three", b"no zip", "bot.zip")
        for path in ("/submit/", "/api/v1/submissions")
    )
    assert api.status_code == 409
    assert "may have 2 bots in a game" in api.json()["detail"]
    assert form.context["form"].errors == {"name": [api.json()["detail"]]}
    assert upload(owner, "TWO", "print(2)").version == 2
    assert upload(owner, "three", game="industrial-waste")


def test_retiring_makes_room_and_no_way_back_exceeds_it(client, owner):
    old = ready(owner, "old")
    uploads.set_retired(old.bot, True)
    upload(owner, "one"), upload(owner, "two")
    client.force_login(owner)
    for path in (f"/bots/{old.bot_id}/bring-back/", f"/submissions/{old.pk}/go-back/"):
        assert "Retire a bot first" in client.post(path, follow=True).text
    with pytest.raises(uploads.OverQuota):
        upload(owner, "old")
    assert Bot.objects.filter(retired=False).count() == 2


def test_every_file_that_is_unpacked_counts_until_the_day_is_over(client, owner, rival, house_bots):
    create_ladder(GAME, "cup", "Cup")
    upload(owner)
    for path, fields in [("/submit/", {}), ("/api/v1/submissions", {}), ("/submit/", {"ladder": "cup"})]:
        assert (
            "named like an archive" in send(client, owner, path, "bot", b"no zip", "bot.zip", **fields).text
        )
    assert "5 uploads a day. You have 1 left" in client.get("/submit/").text
    assert send(client, owner, "/api/v1/submissions", "bot").status_code == 201

    refusal = send(client, owner, "/api/v1/submissions", "bot", b"no zip", "bot.zip")
    assert (refusal.status_code, 86_000 < int(refusal["Retry-After"]) <= 86_400) == (429, True)
    assert refusal.json()["detail"] == "You have used up the quota of 5 uploads a day. Try again in 24 hours."
    assert refusal.json()["detail"] in send(client, owner, "/submit/", "bot").text
    assert upload(rival)
    let_pass(days=1)
    assert upload(owner, text="print(3)").version == 3


def test_staff_have_no_quota(staff):
    assert len({upload(staff, f"bot{number}").bot for number in range(6)}) == 6


@pytest.mark.parametrize(("name", "taken"), [("bot", 5), ("bot{}", 2)])
def test_uploads_made_at_once_cannot_exceed_a_quota(transactional_db, name, taken):
    owner = User.objects.create_user("owner")

    def attempt(number):
        try:
            return upload(owner, name.format(number), f"print({number})")
        except uploads.OverQuota:
            return None

    assert at_once(attempt, 8).count(None) == 8 - taken
    assert Submission.objects.count() == taken
