import io
from zipfile import ZipFile

import pytest

from arena.ladders.models import Ladder
from arena.ladders.scheduling import advance_ladders
from tests.ladders.league import board, entered, play_queue

pytestmark = pytest.mark.usefixtures("one_games_house_bots")

LADDERS, ENTRIES, MATCHES = (f"/admin/ladders/{model}/" for model in ("ladder", "entry", "laddermatch"))
FORM = {
    "rules": 1,
    "rest_sigma": 0.5,
    "rest_matches": 40,
    "house_matches": 0,
    "beta": 9,
    "draw_probability": 0.1,
    "match_weight": 1,
}


@pytest.fixture
def admin_client(client, staff):
    """Staff with no other permission."""
    client.force_login(staff)
    return client


def errors(response):
    assert response.status_code == 200
    return {field: " ".join(said) for field, said in response.context["adminform"].form.errors.items()}


def act(client, page, action, rows, **more):
    data = {"action": action, "index": 0, "_selected_action": [row.pk for row in rows], **more}
    return client.post(page, data, follow=True)


def test_an_owner_is_kept_out(client, owner, cup):
    client.force_login(owner)
    assert "/admin/login/" in client.post(f"{LADDERS}{cup.pk}/change/", FORM).url
    assert Ladder.objects.get().beta == cup.beta


@pytest.mark.parametrize(
    ("field", "wrong", "cause"), [("rules", 5, "newest rules version"), ("beta", "nan", "Enter a number")]
)
def test_a_wrong_field_gets_one_clear_error(admin_client, cup, field, wrong, cause):
    said = errors(admin_client.post(f"{LADDERS}{cup.pk}/change/", FORM | {field: wrong}))
    assert list(said) == [field]
    assert cause in said[field]
    assert Ladder.objects.get().rest_matches == cup.rest_matches


def test_a_new_rating_model_rates_the_matches_again_and_the_terms_stay(admin_client, ladder):
    advance_ladders(), play_queue(), advance_ladders()
    before, page = board(ladder)["expert"], f"{LADDERS}{ladder.pk}/change/"
    assert admin_client.get(page).status_code == 200
    assert admin_client.post(page, FORM | {"rules": 5, "bank_ms": 1}).status_code == 302
    saved, after = Ladder.objects.get(), board(ladder)["expert"]
    assert (saved.beta, saved.rest_matches, saved.terms(), saved.rated) == (9, 40, ladder.terms(), 4)
    assert (after.matches, after.skill == before.skill) == (before.matches, False)


def test_only_a_ladder_that_never_played_can_be_deleted(admin_client, cup, ladder):
    assert admin_client.post(f"{LADDERS}{ladder.pk}/delete/", {"post": "yes"}).status_code == 403
    admin_client.post(f"{LADDERS}{cup.pk}/delete/", {"post": "yes"})
    assert list(Ladder.objects.all()) == [ladder]


def test_staff_void_disqualify_and_download(admin_client, cup):
    (mine,) = entered(cup, "mine")
    advance_ladders(), play_queue(), advance_ladders()
    rated = [cup.matches.exclude(order=None).earliest("order")]
    assert "Give a reason" in act(admin_client, MATCHES, "void", rated).text
    assert "Voided 1 match." in act(admin_client, MATCHES, "void", rated, reason="A test.").text
    assert board(cup)["mine"].matches == 3
    assert "Restored 1 match." in act(admin_client, MATCHES + "?q=mine", "restore", cup.matches.all()).text
    assert "Cup is rebuilt." in act(admin_client, LADDERS, "rebuild", [cup]).text

    download = act(admin_client, LADDERS, "download", [cup])
    assert "standings.csv" in ZipFile(io.BytesIO(download.getvalue())).namelist()

    entry = mine.bot.entries.all()
    assert (
        "Disqualified mine on Cup." in act(admin_client, ENTRIES, "disqualify", entry, reason="Copied.").text
    )
    assert "stays on record" in act(admin_client, ENTRIES, "withdraw", entry).text
    assert "mine" not in board(cup)
    act(admin_client, ENTRIES, "reinstate", entry), act(admin_client, ENTRIES, "unbench", entry)
    assert board(cup)["mine"].matches == 4
