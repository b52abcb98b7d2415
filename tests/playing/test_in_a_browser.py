"""Starting, sharing and resuming a match, as people do it."""

import re

from playwright.sync_api import expect

from arena.live import limits
from arena.live.models import LiveMatch
from arena.live.players import Player
from arena.live.queries import find
from arena.live.starting import start
from tests.accessibility import axe_findings
from tests.cast import GAME
from tests.live.scenes import play_randomly, true_state
from tests.playing.browsers import PHONE, at_turn, button, in_phase

LIVE_PAGE = re.compile(r"/play/\d+/$")


def thing(page, name):
    return page.locator(f'.pickable[data-thing^="{name}"]').first


def test_two_browsers_share_a_match_while_a_third_watches(visit, owner, greedy, live_worker):
    host = visit(f"/games/{GAME}/play/", owner)
    host.get_by_label("Players").select_option("3")
    host.get_by_label("Your seat").select_option("Seat 0")
    host.get_by_label("Opponent 1").select_option("A friend, by a link")
    expect(host.get_by_label("Opponent 3")).to_be_hidden()
    button(host, "Start the match").click()
    button(host, "Copy the link").click()
    expect(button(host, "Copied")).to_be_visible()

    friend = visit(host.locator(".live-seat code").inner_text(), device=PHONE)
    button(friend, "Take seat 1").tap()
    expect(friend.locator(".live-prompt")).to_have_text("Waiting for 0owner.")
    expect(host.locator(".seat[data-seat='1'] .seat-name")).to_have_text("Guest")
    expect(host.locator(".live-seat")).to_have_count(0)

    # Each takes a card, and sees only their own hand. A finger has to tap twice.
    live = LiveMatch.objects.get()
    thing(host, "offer").click()
    in_phase(friend, "asking")
    thing(friend, "offer").tap()
    expect(friend.locator(".picker-menu .choice")).to_contain_text("Take")
    expect(friend.locator(".replay-tip")).to_be_hidden()
    assert (find(live.pk).turn, axe_findings(friend, ".live-panel")) == (1, [])
    thing(friend, "offer").tap()
    at_turn(host, 2)
    live_worker.catch_up()
    watcher = visit(f"/play/{live.pk}/")
    for page, faces in ((host, [1, 0, 0]), (friend, [0, 1, 0]), (watcher, [0, 0, 0])):
        at_turn(page, 3)
        assert [hand.locator(".card:not(.back)").count() for hand in page.locator(".hand").all()] == faces
    expect(watcher.locator(".live-prompt")).to_contain_text("You are watching.")
    expect(watcher.locator(".pickable, .live-tools button:visible")).to_have_count(0)
    expect(button(host, "Take back")).to_be_hidden()

    # The friend goes away, and after a while a bot may take over.
    thing(host, "offer").click()
    in_phase(friend, "asking")
    live = find(live.pk)
    live.change(moved_at=live.moved_at - limits.ABSENT_AFTER)
    button(host, "Let a bot take over").click()
    expect(friend.locator(".live-prompt")).to_contain_text("You are watching.")
    live_worker.catch_up()
    at_turn(host, 6)
    in_phase(host, "asking")


def test_a_visitor_starts_in_one_click_and_gets_a_hint_and_takes_a_move_back(visit, greedy, live_worker):
    page = visit("/")
    page.locator(".play-now").get_by_role("link", name="Kyoto Protocol").dblclick()
    page.wait_for_url(LIVE_PAGE)
    live_worker.catch_up()
    first = LiveMatch.objects.get()
    in_phase(page, "asking")
    expect(page.locator(".live-prompt a")).to_have_attribute("href", f"/games/{GAME}/#your-turn")
    expect(page).to_have_title(re.compile("^Your move"))

    button(page, "Hint").click()
    expect(page.locator(".live-tools")).to_contain_text("Thinking")
    while not find(first.pk).hint:
        live_worker.catch_up()
        page.wait_for_timeout(20)
    expect(page.locator(".picker-hint .choice")).to_have_attribute("data-move", find(first.pk).hint)
    expect(page.locator(".hinted").first).to_be_visible()

    # At the slowest speed, the bots' moves wait their turn until they are skipped.
    page.get_by_label("Speed").select_option(index=0)
    page.locator(".picker-hint .choice").dblclick()
    at_turn(page, first.turn + 1)
    button(page, "Step back").click()
    live_worker.catch_up()
    expect(page.locator(".live-prompt")).to_have_text(
        "You are looking at an earlier position. It is your move."
    )
    expect(page.locator(".move")).to_have_count(first.turn + 2)
    button(page, "Back to the game").click()
    at_turn(page, first.turn + 4)

    button(page, "Take back").click()
    at_turn(page, first.turn)
    in_phase(page, "asking")
    expect(page.locator(".move")).to_have_count(first.turn + 1)
    assert find(first.pk).moves == first.moves


def test_a_move_outlasts_a_lost_connection_and_reaches_a_second_tab_once(visit, owner, greedy, instant_bots):
    live = start(Player(owner), GAME, [greedy], seat=0)
    page = visit(f"/play/{live.pk}/", owner)
    (second := page.context.new_page()).goto(page.url)
    in_phase(second, "asking")

    # The move arrives, but its answer is lost. So are the polls, until the routes are removed.
    page.route("**/state/*", lambda route: route.abort())
    page.route("**/move/*", lambda route: (route.fetch(), route.abort()), times=1)
    thing(page, "offer").click()
    expect(page.locator(".live-problem")).to_contain_text("The connection is lost")
    at_turn(second, 2)
    page.unroute_all()
    at_turn(page, 2)
    in_phase(page, "asking")
    expect(page.locator(".live-problem")).to_be_empty()
    second.reload()
    at_turn(second, 2)
    assert find(live.pk).turn == 2


def test_a_replay_is_played_on_from_the_turn_that_it_shows(visit, owner, greedy, live_worker):
    over = play_randomly(start(Player(owner), GAME, [greedy], seat=0))
    turn = next(at for at, move in enumerate(over.moves) if at > 20 and move["by"] == "person")
    page = visit(f"/matches/{over.match_id}/#turn={turn - 1}", owner)
    page.get_by_role("link", name="Play from here as seat 0").click()
    page.wait_for_url(LIVE_PAGE)
    at_turn(page, turn)
    in_phase(page, "asking")
    live = LiveMatch.objects.get(status="playing")
    assert (live.seed, [each["move"] for each in live.moves]) == (
        over.seed,
        [each["move"] for each in over.moves[:turn]],
    )


def test_a_second_thing_narrows_the_moves_and_escape_starts_afresh(visit, owner, greedy, instant_bots):
    def fuels_up(live):
        return [fuel for fuel, count in true_state(live).view(0)["players"][0]["up"].items() if count]

    live = start(Player(owner), GAME, [greedy], seat=0)
    live = play_randomly(live, until=lambda live: live.waiting_for == 0 and len(fuels_up(live)) > 1)
    first, second, *_ = fuels_up(live)
    page = visit(f"/play/{live.pk}/", owner)
    menu = page.locator(".picker-menu .choice > span")
    thing(page, f"up {first}").click()
    expect(menu.first).to_have_text(f"Flip 1 {first}")
    page.keyboard.press("Escape")
    expect(page.locator(".picked")).to_have_count(0)
    thing(page, f"up {first}").click()
    thing(page, f"up {second}").click()
    expect(menu).to_have_text([f"Flip 1 {first} and 1 {second}"])
    menu.click()
    at_turn(page, live.turn + 2)
    assert find(live.pk).moves[live.turn]["move"] == f"flip {first} {second}"
