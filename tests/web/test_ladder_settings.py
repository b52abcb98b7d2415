from datetime import UTC, datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from arena.accounts.models import User
from arena.ladders.configuration import change_ladder
from arena.ladders.deadlines import reopen
from arena.ladders.entries import enter
from arena.ladders.models import Ladder
from arena.ladders.scheduling import advance_ladders
from engines import GAMES
from tests.cast import GAME, ready
from tests.ladders.league import board, entered, pass_deadline, play_queue
from tests.tournaments.event import hold

SHIPPED = (GAMES[GAME].folder / "components.toml").read_bytes()
PAGE = "/ladders/cup/settings/"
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

    said = errors(client.post(PAGE, FORM | toml(SHIPPED) | {"title": "Plate", "bank_ms": 1}))
    assert said.keys() == {"bank_ms", "components"}
    assert "too late to change this" in said["components"]
    assert Ladder.objects.get().title == "Cup"
    client.post(PAGE, FORM | {"title": "Plate"})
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
        ({"closes_at": "2020-01-02T10:00"}, "closes_at", "That time has passed"),
        ({"owners": "; ,"}, "owners", "holds no username"),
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


def opened(client):
    """What the Settings page would send if nothing were changed."""
    form = client.get(PAGE).context["form"]
    values = {field.name: field.value() for field in form}
    return {
        name: f"{value:%Y-%m-%dT%H:%M}" if isinstance(value, datetime) else value
        for name, value in values.items()
        if value not in (None, False)
    }


@pytest.fixture
def cup(client, house_bots):
    client.post("/new-ladder/", FORM | {"closes_at": "2099-01-02T22:00", "one_bot_each": "on"})
    return Ladder.objects.get()


def test_a_deadline_in_the_past_is_refused_and_the_contest_goes_on(client, cup):
    said = errors(client.post(PAGE, opened(client) | {"closes_at": "2020-01-02T10:00"}))
    assert "AM or PM" in said["closes_at"]
    assert Ladder.objects.get().phase == "open"


def test_changes_sent_just_after_the_finals_begin_are_refused_by_name(client, cup):
    stale = opened(client)
    pass_deadline(cup), advance_ladders()
    del stale["one_bot_each"]
    answer = client.post(PAGE, stale | {"closes_at": "2099-01-09T22:00", "title": "Plate"})
    assert errors(answer).keys() == {"closes_at", "one_bot_each"}
    assert "reopen the ladder" in errors(answer)["closes_at"]
    assert 'value="2099-01-09T22:00"' in answer.text
    assert Ladder.objects.get().title == "Cup"


def test_a_stale_page_saves_what_was_changed_on_it_and_undoes_nothing_else(client, cup, owner):
    stale, later = opened(client), datetime(2099, 3, 1, tzinfo=UTC)
    change_ladder(cup, owners=[owner], closes_at=later, description="Extended.")
    client.post(PAGE, stale | {"title": "Plate"})
    saved = Ladder.objects.get()
    assert (saved.title, saved.closes_at, saved.description) == ("Plate", later, "Extended.")
    assert list(saved.owners.all()) == [owner]


def test_a_page_opened_during_the_finals_keeps_the_deadline_of_a_reopening(client, cup):
    pass_deadline(cup), advance_ladders()
    stale, later = opened(client), datetime(2099, 3, 1, tzinfo=UTC)
    reopen(cup, later, "A slip.")
    client.post(PAGE, stale | {"title": "Plate"})
    assert Ladder.objects.values_list("title", "closes_at", "one_bot_each").get() == ("Plate", later, True)


def test_a_ladder_can_be_renamed_just_after_its_deadline(client, cup):
    pass_deadline(cup)
    client.post(PAGE, opened(client) | {"title": "Plate"})
    assert Ladder.objects.values_list("title", "closes_at").get() == ("Plate", cup.closes_at)


def test_extending_a_deadline_past_a_tournament_among_the_top_says_so(client, cup):
    hold([], entry="top", top=2, ladder=cup, starts_at=datetime(2099, 1, 3, tzinfo=UTC))
    assert "before its deadline" not in client.post(PAGE, opened(client), follow=True).text
    extended = opened(client) | {"closes_at": "2099-01-09T22:00"}
    assert "before its deadline" in client.post(PAGE, extended, follow=True).text


@pytest.mark.parametrize(
    "pasted",
    [
        "Owner; rival;j.doe-",
        "\ufeffowner\trival\r\nj.doe-\u200b\xa0",
        '["owner", "rival", "j.doe-"]',
        "1. @owner\n2) rival.\n- j.doe-",
        "\u2022 owner | \u201crival\u201d\uff0cj.doe-",
    ],
)
def test_owners_can_be_pasted_from_any_list(client, owner, rival, pasted):
    User.objects.create(username="j.doe-")
    client.post("/new-ladder/", FORM | {"owners": pasted})
    assert {each.username for each in Ladder.objects.get().owners.all()} == {"owner", "rival", "j.doe-"}
