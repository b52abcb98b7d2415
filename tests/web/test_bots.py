import io

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils.html import escape

from arena.intake import from_upload
from arena.ladders.models import Rating
from arena.matches import results
from arena.matches.models import Seat
from arena.submissions.models import Bot, Submission
from arena.trials.validation import validate_submissions
from tests.cast import GAME, finish_next, ready
from tests.web.playing import HOSTILE, SECRET, play


def send(client, content=b"print(1)", filename="main.py", **fields):
    form = {"game": GAME, "name": "first", "file": SimpleUploadedFile(filename, content), **fields}
    return client.post("/submit/", form, follow=True)


def test_a_visitor_is_led_to_sign_up_before_submitting(client, db):
    assert "/signup/?next=/submit/" in client.get("/submit/").text
    assert send(client).redirect_chain[0][0] == "/login/?next=/submit/"
    assert not Submission.objects.exists()


def test_an_upload_is_followed_to_its_verdict_while_the_old_version_plays_on(client, house_bots, owner):
    ready(owner, "first")
    client.force_login(owner)
    waiting = send(client)
    assert 'id="verdict" data-refresh' in waiting.text
    assert "v1 plays on" in waiting.text
    bots_page = f"/bots/{owner.bots.get().pk}/"
    assert "Version 2 is being validated" in client.get(bots_page).text
    validate_submissions()
    finish_next(faulted=range(4), logs=dict.fromkeys(range(4), "[start] Traceback"))
    validate_submissions()
    page = client.get(waiting.redirect_chain[0][0]).text
    assert "data-refresh" not in page
    assert "Version 2 was rejected" in client.get(bots_page).text
    for words in (
        "Rejected",
        "The bot did not start.",
        "[start] Traceback",
        "plays on",
        "Watch the validation",
    ):
        assert words in page


def test_a_refused_upload_names_the_cause_and_keeps_what_was_typed(client, owner):
    client.force_login(owner)
    response = send(client, b"words", "notes.docx")
    assert "notes.docx" in response.context["form"].errors["file"][0]
    assert 'value="first"' in response.text
    assert not Bot.objects.exists()


def test_the_same_files_again_lead_to_the_same_submission(client, owner):
    client.force_login(owner)
    first, again = send(client), send(client, name="second")
    assert again.redirect_chain == first.redirect_chain
    assert "uploaded these very files before, as first v1" in again.text


def test_source_and_validation_log_go_only_to_the_owner_and_staff(client, league, owner, rival, staff):
    page = f"/submissions/{league.rejected.pk}/"
    assert client.get(f"{page}source.zip").status_code == 302
    client.force_login(rival)
    assert client.get(f"{page}source.zip").status_code == 403
    for reader in (owner, staff):
        client.force_login(reader)
        assert f"{SECRET} {escape(HOSTILE)}" in client.get(page).text
        response = client.get(f"{page}source.zip")
        assert from_upload("again.zip", io.BytesIO(response.content)).hash == league.rejected.source_id
        assert response["Content-Disposition"] == 'attachment; filename="img-srcx-onerroralert1script-v2.zip"'
        assert "no-store" in response["Cache-Control"]


def test_only_its_owner_retires_a_bot_or_goes_back_to_an_earlier_version(client, owner, rival):
    first, second = ready(owner, "bot", "print(1)"), ready(owner, "bot", "print(2)")
    retire, go_back = f"/bots/{first.bot_id}/retire/", f"/submissions/{first.pk}/go-back/"

    def state():
        return Bot.objects.values_list("current", "retired").get()

    client.force_login(rival)
    assert [client.post(path).status_code for path in (retire, go_back)] == [403, 403]
    client.force_login(owner)
    assert [client.get(path).status_code for path in (retire, go_back)] == [405, 405]
    assert state() == (second.pk, False)
    client.post(go_back)
    client.post(retire)
    assert state() == (first.pk, True)
    client.post(f"/bots/{first.bot_id}/bring-back/")
    assert state() == (first.pk, False)


def test_a_rejected_version_cannot_be_gone_back_to(client, league, owner):
    client.force_login(owner)
    response = client.post(f"/submissions/{league.rejected.pk}/go-back/", follow=True)
    assert "Only a ready submission can play" in response.text


def test_a_bots_results_agree_with_its_matches_and_lead_to_its_losses(client, league):
    play(4, faulted=[1])
    response = client.get(f"/bots/{league.mine.bot_id}/")
    found = response.context["results"]
    seats = list(Seat.objects.filter(submission=league.mine, rank__isnull=False))
    theirs = {seat.match_id: seat.rank for seat in Seat.objects.filter(submission=league.theirs)}
    leads = [theirs[seat.match_id] - seat.rank for seat in seats if seat.match_id in theirs]
    met = {opponent.name: met for opponent, met in found.by_opponent}["theirs"]
    assert (met.ahead, met.behind) == (sum(lead > 0 for lead in leads), sum(lead < 0 for lead in leads))
    assert sum(sat.count for _, sat in found.by_seat) == found.matches == len(seats)
    assert sum(sat.wins for _, sat in found.by_seat) == Rating.objects.get(submission=league.mine).wins
    assert {fault.seat for fault in found.faults} == {seat for seat in seats if seat.fault} != set()
    for setback in found.losses + found.faults:
        assert f'href="/matches/{setback.match.pk}/' in response.text


def test_a_bots_results_cover_only_a_window_and_say_so(client, league, monkeypatch):
    monkeypatch.setattr(results, "WINDOW", 3)
    assert "From the last 3 finished matches of v1" in client.get(f"/bots/{league.mine.bot_id}/").text


def test_an_owner_is_told_why_a_bot_is_benched_and_staff_can_bring_it_back(client, league, owner, staff):
    Rating.objects.filter(submission=league.mine).update(benched="It faulted too often.")
    client.force_login(owner)
    pages = ["/owners/owner/", f"/bots/{league.mine.bot_id}/", f"/submissions/{league.mine.pk}/"]
    assert all("It faulted too often." in client.get(path).text for path in pages)
    client.force_login(staff)
    client.post(f"/entries/{league.mine.bot.entries.get().pk}/ruling/", {"ruling": "unbench"})
    assert not any("It faulted too often." in client.get(path).text for path in pages)
