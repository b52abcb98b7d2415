import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from arena.submissions import uploads
from arena.submissions.house import house_submission, install_house_bots
from arena.submissions.models import Bot, Source, Submission
from engines import GAMES
from tests.cast import GAME, ready, upload
from tests.house_copies import add_house_bots

READY, REJECTED = Submission.Status.READY, Submission.Status.REJECTED


def current(name="bot"):
    return Bot.objects.get(name=name).current


def test_a_class_uploading_the_same_starter_gets_a_submission_each(owner, rival):
    assert upload(owner, text="pass") != upload(rival, text="pass")
    assert Source.objects.count() == 1


def test_the_same_content_again_is_the_same_submission_under_any_name(owner):
    first = ready(owner, text="pass")
    assert upload(owner, text="pass") == upload(owner, "reroll", text="pass") == first
    assert Bot.objects.count() == 1


def test_the_previous_submission_plays_on_until_the_next_is_ready(owner):
    first = ready(owner, text="1")
    second = upload(owner, "BOT", text="2")
    assert (second.version, current()) == (2, first)
    uploads.conclude(second, REJECTED, "It crashed.")
    assert current() == first
    third = ready(owner, text="3")
    assert current() == third


def test_the_later_upload_wins_when_validations_finish_out_of_order(owner):
    first, second = upload(owner, text="1"), upload(owner, text="2")
    uploads.conclude(second, READY, "")
    uploads.conclude(first, READY, "")
    assert current() == second


def test_an_owner_can_go_back_by_asking_or_by_uploading_the_old_content(owner):
    first, second = ready(owner, text="1"), ready(owner, text="2")
    uploads.go_back_to(first)
    assert current() == first
    upload(owner, text="2")
    assert current() == second
    with pytest.raises(uploads.Refused, match="pending"):
        uploads.go_back_to(upload(owner, text="3"))


def test_a_rejected_submission_uploaded_again_is_validated_again(owner):
    first = upload(owner)
    uploads.conclude(first, REJECTED, "It crashed.", "a log")
    again = upload(owner)
    assert (again, again.status, again.log) == (first, "pending", "")


def test_a_second_verdict_changes_nothing(owner):
    submission = ready(owner)
    uploads.conclude(submission, REJECTED, "Too late.")
    assert current().status == READY


@pytest.mark.parametrize(
    ("game", "name", "filename", "field", "cause"),
    [
        ("chess", "bot", "main.py", "game", GAME),
        (GAME, " ", "main.py", "name", "1 to 40"),
        (GAME, "x" * 41, "main.py", "name", "1 to 40"),
        (GAME, "a\0b", "main.py", "name", "control characters"),
        (GAME, "bot", "essay.docx", "file", "essay.docx"),
    ],
)
def test_a_bad_upload_is_refused_with_its_cause_and_stores_nothing(owner, game, name, filename, field, cause):
    with pytest.raises(uploads.Refused, match=cause) as refusal:
        uploads.submit(owner, game, name, filename, io.BytesIO(b"pass"))
    assert refusal.value.field == field
    assert not Bot.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_uploads_at_the_same_moment_make_one_bot_and_one_submission_for_each_content(owner):
    def send(number):
        try:
            return upload(owner, text=str(number % 2)).pk
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(send, range(6)))) == 2
    assert sorted(Bot.objects.get().submissions.values_list("version", flat=True)) == [1, 2]


def test_the_tests_copies_of_the_house_bots_are_what_installing_them_makes(db):
    def rows_after(install):
        varying = {"id", "bot", "owner", "sent_by", "received_at", "chosen_at"}
        fields = [field.name for field in Submission._meta.fields if field.name not in varying]
        fields += [
            "bot__name",
            "bot__retired",
            "bot__current__source",
            "source__archive",
            "sent_by__is_house",
        ]
        with transaction.atomic():
            install()
            rows = list(Submission.objects.order_by("pk").values(*fields))
            transaction.set_rollback(True)
        return rows

    assert rows_after(install_house_bots) == rows_after(add_house_bots) == rows_after(add_house_bots) != []


def test_house_bots_are_installed_once_and_ready(db):
    install_house_bots()
    installed = list(Submission.objects.values_list("pk", "chosen_at"))
    install_house_bots()
    assert list(Submission.objects.values_list("pk", "chosen_at")) == installed
    for game in GAMES:
        greedy = house_submission(game, "greedy")
        assert greedy.bot.current == greedy


def test_a_retired_house_bot_stays_retired_when_its_source_changes(house_bots, monkeypatch, tmp_path):
    before = house_submission(GAME, "greedy")
    uploads.set_retired(before.bot, True)
    (changed := tmp_path / "greedy.py").write_text("pass")
    monkeypatch.setattr("arena.submissions.house.house_bots", lambda game: {"greedy": changed})
    install_house_bots([GAME])
    after = house_submission(GAME, "greedy")
    assert (after.version, after.bot.current, after.bot.retired) == (before.version + 1, after, True)
    monkeypatch.undo()
    install_house_bots([GAME])
    again = house_submission(GAME, "greedy")
    assert (again, again.bot.current, again.bot.retired) == (before, before, True)


def test_names_that_are_the_same_only_in_lower_case_are_one_bot(owner):
    assert upload(owner, "straße").bot == upload(owner, "STRAẞE").bot


def test_the_admin_cannot_rename_the_house_bot_that_validation_needs(house_bots, admin_client):
    random = house_submission(GAME, "random")
    response = admin_client.post(f"/admin/submissions/bot/{random.bot_id}/change/", {"name": "dice"})
    assert (response.status_code, house_submission(GAME, "random")) == (302, random)
