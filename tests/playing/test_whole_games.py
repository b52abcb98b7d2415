"""Each game is played to its end in a browser."""

import pytest
from playwright.sync_api import expect

from arena.live.players import Player
from arena.live.queries import find
from arena.live.starting import start
from arena.submissions.house import house_submission, install_house_bots
from engines import GAMES, Game
from tests.live.scenes import play_randomly
from tests.playing.browsers import PHONE, WIDE, click_to_the_end


@pytest.fixture(autouse=True)
def _same_deal(monkeypatch):
    monkeypatch.setattr("arena.live.starting.secrets.token_hex", lambda size: "07" * size)


def smallest_table(user, game):
    install_house_bots([game])
    opponents = [house_submission(game, "random").pk] * (GAMES[game].players[0] - 1)
    live = start(Player(user), game, opponents, seat=0)
    return play_randomly(live, until=lambda live: live.waiting_for is not None)


@pytest.mark.parametrize("device", [WIDE, PHONE], ids=["wide", "phone"])
@pytest.mark.parametrize("game", sorted(GAMES))
def test_a_game_is_played_to_the_end_by_clicking_the_board(game, device, visit, owner, instant_bots):
    live = smallest_table(owner, game)
    page = visit(f"/play/{live.pk}/", owner, device)
    clicks = click_to_the_end(page, touch=device is PHONE)

    live = find(live.pk)
    decisions = sum(move["by"] == "person" for move in live.moves)
    assert (live.status, decisions > 10) == ("finished", True)
    if type(GAMES[game])._ask is not Game._ask:
        assert clicks["board"] > decisions / 3, clicks
    expect(page.locator(".outcome")).to_contain_text("win")
    expect(page.get_by_role("link", name="Open the replay")).to_have_attribute(
        "href", f"/matches/{live.match_id}/"
    )
