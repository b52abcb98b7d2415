"""Each game is played to its end in a browser.

To keep the suite short, about a dozen of the person's decisions are clicked, spread over the whole game.
The long form clicks them all.
"""

from pathlib import Path
from random import Random

import pytest
from playwright.sync_api import expect

from arena.live.players import Player
from arena.live.queries import find
from arena.live.starting import start
from arena.submissions.house import house_submission, install_house_bots
from engines import GAMES, Game
from tests.accessibility import axe_findings
from tests.live.scenes import play_randomly, true_state
from tests.playing.browsers import PHONE, WIDE, at_turn, button, click_to_the_end, in_phase
from tests.replay.games import example

DECISIONS_CLICKED = 12
# Django's test server cannot hold a long poll. Here each move's answer has all the news, so none is sent.
NO_POLLS = """{
  const send = fetch;
  window.fetch = (url, options) => (url.includes("after=") ? new Promise(() => {}) : send(url, options));
}"""
IN_SIGHT = """(nodes) => nodes.map((node) => {
  const { top, bottom } = node.getBoundingClientRect();
  return top >= 0 && bottom <= document.querySelector(".replay-dock").getBoundingClientRect().top;
})"""


def smallest_table(user, game):
    install_house_bots([game])
    opponents = [house_submission(game, "random").pk] * (GAMES[game].players[0] - 1)
    live = start(Player(user), game, opponents, seat=0)
    return play_randomly(live, until=lambda live: live.waiting_for is not None)


def usual_length(game):
    state, rng, turns = GAMES[game].new(GAMES[game].players[0], seed=1), Random(1), 0
    while state.seat is not None:
        state.apply(rng.choice(state.legal()))
        turns += 1
    return turns


@pytest.mark.parametrize("every", [False, pytest.param(True, marks=pytest.mark.long)], ids=["some", "all"])
@pytest.mark.parametrize("device", [WIDE, PHONE], ids=["wide", "phone"])
@pytest.mark.parametrize("game", sorted(GAMES))
def test_a_game_is_played_to_the_end_by_clicking_the_board(game, device, every, visit, owner, instant_bots):
    live = smallest_table(owner, game)
    instant_bots.leap = 0 if every else usual_length(game) // DECISIONS_CLICKED
    page = visit(f"/play/{live.pk}/", owner, {**device, "device_scale_factor": 0.5}, NO_POLLS)
    clicks = click_to_the_end(page, touch=device is PHONE)

    live = find(live.pk)
    assert (live.status, instant_bots.answered > DECISIONS_CLICKED / 3) == ("finished", True)
    if type(GAMES[game])._ask is not Game._ask:
        assert clicks["board"] > (instant_bots.answered / 3 if every else 0), clicks
    expect(page.locator(".outcome")).to_contain_text("win")
    expect(page.get_by_role("link", name="Open the replay")).to_have_attribute(
        "href", f"/matches/{live.match_id}/"
    )


def test_an_outside_game_that_says_nothing_is_played_by_keyboard(visit, owner, instant_bots):
    with example("bidding", Path(__file__).parent):
        live = smallest_table(owner, "bidding")
        page = visit(f"/play/{live.pk}/", owner)
        press, focused = page.keyboard.press, page.locator(":focus")
        in_phase(page, "asking")
        assert page.locator(".picker .heading").all_inner_texts() == ["TAKE", "BID"]
        assert page.locator(".picker .choice").all_inner_texts() == [
            "Take gold",
            "Take <b>tin",
            "Pass",
            "Bid 2",
        ]
        assert axe_findings(page, ".live-panel") == []
        page.locator(".board").focus()
        while focused.inner_text() != "Take gold":
            press("Tab")
        press("ArrowDown")
        press("Enter")

        # The focus stays in the panel, so the next move needs no Tab. A bid is typed.
        at_turn(page, 2)
        in_phase(page, "asking")
        press("ArrowUp")
        press("ArrowUp")
        for typed, says in (("7", "7 is not allowed"), ("500", "Choose from 2 to 100"), ("40", "Bid 40")):
            focused.fill(typed)
            expect(page.locator(".picker-number .choice")).to_have_text(says)
            press("Enter")

        at_turn(page, 4)
        in_phase(page, "asking")
        press("ArrowDown")
        press("Enter")
        in_phase(page, "finished")
    assert [move["move"] for move in find(live.pk).moves[::2]] == ["take <b>tin", "bid 40", "take gold"]


def test_a_card_that_can_only_be_thrown_away_takes_a_second_click(visit, owner, instant_bots):
    live = smallest_table(owner, "stinky-business")
    page = visit(f"/play/{live.pk}/", owner, WIDE, NO_POLLS)
    garbage = page.locator(".pickable[data-thing='drawn garbage']").first
    garbage.click()
    expect(page.locator(".picker-menu .choice")).to_contain_text("Bury garbage")
    assert find(live.pk).moves == []
    with page.expect_response(lambda response: response.request.method == "POST"):
        garbage.click()
    assert find(live.pk).moves[0]["move"] == "landfill garbage"


def test_a_phone_shows_all_that_is_for_sale_and_scrolls_back_to_the_next_rings(visit, owner, instant_bots):
    live = smallest_table(owner, "stinky-business")
    live = play_randomly(
        live, until=lambda live: live.waiting_for == 0 and "invest" in true_state(live).legal()
    )
    page = visit(f"/play/{live.pk}/", owner, PHONE, NO_POLLS)
    expect(page.locator(".terms")).to_have_text(["Plant $12", "Plant $5", "Plant $3"], use_inner_text=True)
    assert page.locator(".terms:visible, .tokens").evaluate_all(IN_SIGHT) == [True] * 4
    page.locator("[data-move=invest]").tap()
    page.locator("[data-move=done]").wait_for()
    for_sale = page.locator(".site.pickable, .tokens > .pickable")
    assert for_sale.evaluate_all(IN_SIGHT) == [True] * for_sale.count() != []

    page.set_viewport_size({"width": 320, "height": 664})
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.locator(".board").evaluate("(board) => scrollBy(0, board.getBoundingClientRect().bottom - 20)")
    assert not any(page.locator(".pickable").evaluate_all(IN_SIGHT))
    page.locator(".tokens > .pickable").first.dispatch_event("click")
    page.locator(".picker-menu .choice").first.dispatch_event("click")
    page.locator(".live-prompt", has_text="You may still buy").wait_for()
    assert any(page.locator(".pickable").evaluate_all(IN_SIGHT))


def test_a_phone_names_the_seats_and_keeps_a_closing_move_last_and_in_sight(visit, owner, instant_bots):
    def can_sell(live):
        return live.waiting_for == 0 and any(move.startswith("sell") for move in true_state(live).legal())

    live = play_randomly(smallest_table(owner, "titans-of-industry"), until=can_sell)
    page = visit(f"/play/{live.pk}/", owner, PHONE, NO_POLLS)
    expect(page.locator(".tab-name")).to_have_text(["owner", "random", "random"])
    button(page, "All moves").tap()
    choices = page.locator(".picker .choice")
    expect(choices.first).to_contain_text("Sell")
    expect(choices.last).to_contain_text("Finish for this year")
    page.locator(".live-body").evaluate("(list) => list.style.maxHeight = '100px'")
    expect(choices.last).to_be_in_viewport(ratio=0.9)
