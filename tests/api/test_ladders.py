import pytest

from arena.api import ladders as routes
from arena.ladders.configuration import HOUSE_MATCHES, create_ladder
from arena.ladders.scheduling import advance_ladders
from arena.submissions.models import Submission
from tests.api.calls import call, get, refusal, send_file
from tests.cast import GAME, finish_next, ready


@pytest.fixture
def ladder(house_bots):
    return create_ladder(GAME, GAME, "Kyoto Protocol", house_matches=HOUSE_MATCHES)


@pytest.fixture
def cup(house_bots):
    return create_ladder(GAME, "cup", "Cup", house_matches=HOUSE_MATCHES)


def enter(user, bot_id):
    return call("post", "ladders/cup/entries", user, data={"bot": bot_id}, content_type="application/json")


def owners_on(slug):
    return {row["owner"] for row in get(f"ladders/{slug}")["standings"]} - {"house"}


def test_standings_are_ranked_and_continued_at_standings_next(ladder, cup, monkeypatch):
    advance_ladders()
    played = finish_next()
    advance_ladders()
    assert {item["slug"] for item in get("ladders")["items"]} == {GAME, "cup"}
    on = {slug: {item["id"] for item in get(f"matches?ladder={slug}")["items"]} for slug in (GAME, "cup")}
    assert played.pk in on[GAME]
    assert on["cup"] == set(cup.matches.values_list("pk", flat=True))

    monkeypatch.setattr(routes, "PAGE_SIZE", 2)
    first = get(f"ladders/{GAME}")
    second = get(first["standings_next"])
    rows = first["standings"] + second["standings"]
    assert (first["players"], second["standings_next"]) == (4, None)
    assert [row["rank"] for row in rows] == [1, 2, 3]
    assert {row["bot"] for row in rows} == {"random", "greedy", "expert"}
    assert any(row["matches"] == 1 and row["sigma"] < 25 / 3 for row in rows)


def test_only_its_owner_enters_a_bot_and_withdraws_it(cup, owner, rival):
    bot_id = ready(owner).bot_id
    assert refusal(enter(rival, bot_id))[0] == 403
    assert (enter(owner, bot_id).status_code, owners_on("cup")) == (201, {"owner"})
    assert refusal(call("delete", f"ladders/cup/entries/{bot_id}", rival))[0] == 403
    assert (call("delete", f"ladders/cup/entries/{bot_id}", owner).status_code, owners_on("cup")) == (
        204,
        set(),
    )


def test_an_upload_for_a_ladder_is_entered_or_else_not_taken(cup, owner, rival):
    cup.owners.add(owner)
    assert "chosen owners" in refusal(send_file(rival, ladder="cup"))[1]
    assert refusal(send_file(rival, ladder="plate")) == (404, "There is no ladder plate.")
    assert not Submission.objects.filter(owner=rival).exists()
    assert cup.entries.filter(bot=send_file(owner, ladder="cup").json()["bot_id"]).exists()
