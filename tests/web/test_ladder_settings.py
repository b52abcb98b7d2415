import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from arena.ladders.entries import enter
from arena.ladders.models import Ladder
from arena.ladders.scheduling import advance_ladders
from engines import GAMES
from tests.cast import GAME, ready
from tests.ladders.league import board, entered, play_queue

SHIPPED = (GAMES[GAME].folder / "components.toml").read_bytes()
FORM = {
    "title": "Cup",
    "slug": "cup",
    "game": GAME,
    "seats": 3,
    "finals_matches": 8,
    "start_ms": 5000,
    "bank_ms": 1000,
    "increment_ms": 20,
    "memory_mib": 256,
    "time_zone": "UTC",
}


@pytest.fixture(autouse=True)
def as_staff(client, staff):
    client.force_login(staff)


def toml(content):
    return {"components": SimpleUploadedFile("components.toml", content)}


def errors(response):
    return {field: " ".join(said) for field, said in response.context["form"].errors.items()}


def test_a_ladder_plays_with_its_component_file_and_keeps_its_terms_through_an_edit(client, house_bots):
    game, changed = GAMES[GAME], SHIPPED.replace(b"cards = 30", b"cards = 31", 1)
    client.post("/new-ladder/", FORM | toml(changed))
    cup = Ladder.objects.get()
    assert (cup.rules, cup.beta, board(cup).keys()) == (1, game.beta, {"random", "greedy", "expert"})
    entered(cup, "mine"), advance_ladders(), play_queue(), advance_ladders()
    match = cup.matches.first().match
    assert match.deal.components_id == game.read_components(changed).hash != game.components.hash
    assert (match.seats.count(), match.deal.clock) == (3, cup.clock)

    client.post("/ladders/cup/settings/", FORM | toml(SHIPPED) | {"title": "Plate", "bank_ms": 1})
    saved = Ladder.objects.get()
    assert (saved.title, saved.terms(), saved.rated) == ("Plate", cup.terms(), 3)


@pytest.mark.parametrize(
    ("wrong", "field", "cause"),
    [
        ({"seats": 9}, "seats", "is for 2 to 7 players"),
        ({"game": "chess"}, "game", "valid choice"),
        ({"slug": "stinky-business"}, "slug", "another game's default ladder"),
        ({"slug": GAME, "closes_at": "2099-01-02T12:00"}, "__all__", "never closes"),
        (toml(b"colour = 1\n" + SHIPPED), "components", "unknown entry 'colour'"),
        (toml(b"[cards"), "components", "not valid TOML"),
    ],
)
def test_a_wrong_field_gets_one_clear_error(client, wrong, field, cause):
    said = errors(client.post("/new-ladder/", FORM | wrong))
    assert list(said) == [field]
    assert cause in said[field]
    assert not Ladder.objects.exists()


def test_a_restriction_that_entered_bots_would_break_names_their_owners(client, owner, rival):
    client.post("/new-ladder/", FORM)
    for name in "ab":
        enter(Ladder.objects.get(), ready(owner, name).bot)
    page = "/ladders/cup/settings/"
    assert "entered: owner." in errors(client.post(page, FORM | {"owners": "rival"}))["owners"]
    assert "bots: owner." in errors(client.post(page, FORM | {"one_bot_each": "on"}))["one_bot_each"]
