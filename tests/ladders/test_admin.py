import io
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from arena.ladders.entries import enter
from arena.ladders.models import Ladder
from arena.ladders.scheduling import advance_ladders
from engines import GAMES
from tests.cast import GAME, ready
from tests.ladders.league import board, entered, play_queue

pytestmark = pytest.mark.usefixtures("one_games_house_bots")

LADDERS, ENTRIES, MATCHES = (f"/admin/ladders/{model}/" for model in ("ladder", "entry", "laddermatch"))
SHIPPED = (GAMES[GAME].folder / "components.toml").read_bytes()
FORM = {
    "title": "Cup",
    "slug": "cup",
    "game": GAME,
    "finals_matches": 8,
    "rest_matches": 40,
    "house_matches": 0,
    "start_ms": 5000,
    "bank_ms": 1000,
    "increment_ms": 20,
    "memory_mib": 256,
}


@pytest.fixture
def admin_client(client, staff):
    """Staff with no other permission."""
    client.force_login(staff)
    return client


def when(field, day):
    return {f"{field}_0": f"2099-01-{day:02}", f"{field}_1": "12:00"}


def toml(content):
    return {"component_file": SimpleUploadedFile("components.toml", content)}


def errors(response):
    assert response.status_code == 200
    return {field: " ".join(said) for field, said in response.context["adminform"].form.errors.items()}


def act(client, page, action, rows, **more):
    data = {"action": action, "index": 0, "_selected_action": [row.pk for row in rows], **more}
    return client.post(page, data, follow=True)


def test_an_owner_is_kept_out(client, owner):
    client.force_login(owner)
    assert "/admin/login/" in client.post(LADDERS + "add/", FORM).url
    assert not Ladder.objects.exists()


def test_staff_add_a_ladder_and_the_game_fills_in_the_rest(admin_client, owner):
    form = FORM | when("closes_at", 2) | {"owners": [owner.pk], "one_bot_each": "on"}
    response = admin_client.post(LADDERS + "add/", form)
    assert response.status_code == 302, errors(response)
    cup, game = Ladder.objects.get(), GAMES[GAME]
    assert (cup.seats, cup.rules, cup.beta, cup.components_id) == (4, 1, game.beta, game.components.hash)
    assert (cup.clock.bank_ms, cup.closes_at.day, cup.one_bot_each) == (1000, 2, True)
    assert list(cup.owners.all()) == [owner]
    assert board(cup).keys() == {"random", "greedy", "expert"}


def test_a_ladders_matches_are_played_with_its_component_file(admin_client):
    changed = SHIPPED.replace(b"cards = 30", b"cards = 31", 1)
    admin_client.post(LADDERS + "add/", FORM | toml(changed) | {"seats": 3})
    cup = Ladder.objects.get()
    entered(cup, "mine"), advance_ladders()
    match = cup.matches.first().match
    assert (
        match.deal.components_id == GAMES[GAME].read_components(changed).hash != GAMES[GAME].components.hash
    )
    assert (match.seats.count(), match.deal.clock) == (3, cup.clock)
    assert (
        "Add another"
        in errors(admin_client.post(f"{LADDERS}{cup.pk}/change/", FORM | toml(SHIPPED)))["component_file"]
    )


@pytest.mark.parametrize(
    ("wrong", "field", "cause"),
    [
        ({"seats": 9}, "seats", "is for 2 to 7 players"),
        ({"rules": 5}, "rules", "newest rules version"),
        ({"game": "chess"}, "game", "valid choice"),
        ({"slug": "stinky-business"}, "slug", "another game's default ladder"),
        ({"beta": "nan"}, "beta", "Enter a number"),
        (when("opens_at", 3) | when("closes_at", 2), "__all__", "must open before it closes"),
        ({"slug": GAME} | when("closes_at", 2), "__all__", "never closes"),
        (toml(b"colour = 1\n" + SHIPPED), "component_file", "unknown entry 'colour'"),
        (toml(b"[cards"), "component_file", "not valid TOML"),
    ],
)
def test_a_wrong_field_gets_one_clear_error(admin_client, wrong, field, cause):
    said = errors(admin_client.post(LADDERS + "add/", FORM | wrong))
    assert list(said) == [field]
    assert cause in said[field]
    assert not Ladder.objects.exists()


def test_a_ladder_that_has_played_keeps_its_clock_and_its_progress_through_an_edit(admin_client, ladder):
    advance_ladders(), play_queue(), advance_ladders()
    assert admin_client.get(f"{LADDERS}{ladder.pk}/change/").status_code == 200
    assert admin_client.post(f"{LADDERS}{ladder.pk}/change/", FORM).status_code == 302
    saved = Ladder.objects.get()
    assert (saved.title, saved.slug, saved.clock, saved.rated) == ("Cup", GAME, ladder.clock, 4)


def test_a_restriction_that_entered_bots_would_break_names_their_owners(admin_client, cup, owner, rival):
    for name in "ab":
        enter(cup, ready(owner, name).bot)
    page = f"{LADDERS}{cup.pk}/change/"
    assert "entered: owner." in errors(admin_client.post(page, FORM | {"owners": [rival.pk]}))["owners"]
    assert "bots: owner." in errors(admin_client.post(page, FORM | {"one_bot_each": "on"}))["one_bot_each"]


def test_only_a_ladder_that_never_played_can_be_deleted(admin_client, cup, ladder):
    assert admin_client.post(f"{LADDERS}{ladder.pk}/delete/", {"post": "yes"}).status_code == 403
    admin_client.post(f"{LADDERS}{cup.pk}/delete/", {"post": "yes"})
    assert list(Ladder.objects.all()) == [ladder]


def test_staff_void_disqualify_and_download(admin_client, cup):
    (mine,) = entered(cup, "mine")
    advance_ladders(), play_queue(), advance_ladders()
    assert "Give a reason" in act(admin_client, MATCHES, "void", cup.matches.all()[:1]).text
    assert (
        "Voided 1 match." in act(admin_client, MATCHES, "void", cup.matches.all()[:1], reason="A test.").text
    )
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
