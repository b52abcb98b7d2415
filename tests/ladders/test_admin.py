import pytest

from arena.ladders.models import Ladder
from arena.ladders.scheduling import advance_ladders
from tests.ladders.league import board, entered, pass_deadline, play_queue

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
    assert "too late to change rules" in errors(admin_client.post(page, FORM | {"rules": 5}))["rules"]
    assert admin_client.post(page, FORM).status_code == 302
    saved, after = Ladder.objects.get(), board(ladder)["expert"]
    assert (saved.beta, saved.rest_matches, saved.terms(), saved.rated) == (9, 40, ladder.terms(), 4)
    assert (after.matches, after.skill == before.skill) == (before.matches, False)


def test_a_rating_model_sent_just_after_the_finals_begin_is_refused(admin_client, cup):
    pass_deadline(cup), advance_ladders()
    said = errors(admin_client.post(f"{LADDERS}{cup.pk}/change/", FORM))
    assert "The finals have begun" in said["beta"]
    assert Ladder.objects.get().rest_matches == cup.rest_matches


def test_only_a_ladder_that_never_played_can_be_deleted(admin_client, cup, ladder):
    assert admin_client.post(f"{LADDERS}{ladder.pk}/delete/", {"post": "yes"}).status_code == 403
    admin_client.post(f"{LADDERS}{cup.pk}/delete/", {"post": "yes"})
    assert list(Ladder.objects.all()) == [ladder]


def test_staff_rebuild_a_ladder(admin_client, cup):
    assert "Cup is rebuilt." in act(admin_client, LADDERS, "rebuild", [cup]).text


def test_the_admin_leads_to_the_pages_where_staff_moderate(admin_client, cup):
    (mine,) = entered(cup, "mine")
    advance_ladders(), play_queue(), advance_ladders()
    entry, link = mine.bot.entries.get(ladder=cup), cup.matches.earliest("pk")
    assert f'href="/bots/{mine.bot_id}/"' in admin_client.get(f"{ENTRIES}{entry.pk}/change/").text
    assert f'href="/matches/{link.pk}/"' in admin_client.get(f"{MATCHES}{link.pk}/change/").text

    withdraw, moderate = f"/ladders/{cup.slug}/withdraw/", f"/entries/{entry.pk}/ruling/"
    assert f'action="{withdraw}"' in admin_client.get(f"/bots/{mine.bot_id}/").text
    admin_client.post(moderate, {"ruling": "disqualify", "reason": "Copied."})
    assert "stays on record" in admin_client.post(withdraw, {"bot": mine.bot_id}, follow=True).text
    admin_client.post(moderate, {"ruling": "reinstate"})
    assert board(cup)["mine"].matches == 4
    admin_client.post(withdraw, {"bot": mine.bot_id})
    assert "mine" not in board(cup)
