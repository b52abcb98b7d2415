"""The author's document, and the Debug tab that shows it."""

import json

import pytest
from playwright.sync_api import expect

from arena.replay import ReplayError, author_data
from arena.replay.deltas import decoded
from arena.runner.record import messages
from tests.accessibility import axe_findings
from tests.replay.records import play
from tests.replay.site import at_frame, watch

RECORD = play("kyoto-protocol", 3, fault=(1, 30))
FAULT = RECORD["seats"][1]["fault"]
SENT = [message for seat, message in messages(RECORD) if seat == 1]


def debug(page, fragment, record=RECORD):
    watch(page, record, fragment, authors=[1], own=[1])
    page.get_by_role("button", name="Debug").click()
    return page.locator(".author")


def test_the_document_has_that_seats_messages_and_log_and_nobody_elses():
    data = author_data(RECORD, 1)
    assert list(decoded(data["messages"])) == SENT
    assert "seat 1 likes" in json.dumps(data)
    assert "seat 0 likes" not in json.dumps(data)


def test_a_seat_that_is_not_at_the_table_is_refused():
    with pytest.raises(ReplayError, match="seats 0 to 2"):
        author_data(RECORD, -1)


def test_the_tab_shows_the_message_legal_moves_reply_times_and_log_of_a_turn(tab):
    message = SENT[4]
    move = RECORD["moves"][message["turn"]]
    panel = debug(tab, f"#turn={message['turn']}")
    expect(panel.locator(".reply")).to_have_text(move["move"])
    assert json.loads(panel.locator(".message").text_content()) == message
    assert [text.removesuffix(" ✓") for text in panel.locator("li").all_text_contents()] == message["legal"]
    expect(panel.locator(".log")).to_have_text(f"seat 1 likes {move['move']}")
    used, left = (float(text[:-3].replace(",", "")) for text in panel.locator("dd").all_text_contents()[1:3])
    assert used == pytest.approx(move["cpu_us"] / 1000, abs=0.01)
    assert left == pytest.approx(SENT[5]["time_ms"] - RECORD["clock"]["increment_ms"], abs=1)
    assert axe_findings(tab, within=".author") == []

    tab.context.grant_permissions(["clipboard-read", "clipboard-write"])
    panel.get_by_role("button", name="Copy").click()
    expect(panel).to_contain_text("Copied")
    assert tab.evaluate("navigator.clipboard.readText()") == json.dumps(message, separators=(",", ":"))


def test_the_tab_steps_through_decisions_and_shows_the_board_before_one(tab):
    panel = debug(tab, "")
    assert json.loads(panel.locator(".message").text_content()) == SENT[0]
    for message in SENT[1:3]:
        panel.get_by_role("button", name="next decision").click()
        at_frame(tab, message["turn"] + 1)
    panel.get_by_role("button", name="Before").click()
    at_frame(tab, SENT[2]["turn"])
    assert json.loads(panel.locator(".message").text_content()) == SENT[2]
    panel.get_by_role("button", name="previous decision").click()
    at_frame(tab, SENT[1]["turn"] + 1)


def test_a_fault_is_marked_on_the_scrubber_and_explained(tab):
    panel = debug(tab, "")
    tab.get_by_role("button", name="random-b (seat 1) ran out of time").click()
    at_frame(tab, FAULT["turn"] + 1)
    expect(tab.locator(".replay-caption")).to_contain_text(f"ran out of time. {FAULT['message']}")
    expect(panel).to_contain_text(FAULT["message"])
    expect(panel.locator(".log")).to_have_text("still thinking")
    expect(panel.locator(".reply")).to_have_count(0)


def test_a_link_to_a_fault_opens_the_tab_for_that_bots_author_alone(tab):
    for author, shown in [(1, True), (0, False)]:
        watch(tab, RECORD, f"#turn={FAULT['turn']}", authors=[author])
        expect(tab.locator(".author")).to_be_visible(visible=shown)


def test_a_fault_at_start_up_is_explained_at_the_set_up(tab):
    record = play("kyoto-protocol", 2, fault=(1, 0))
    fault = {"kind": "start", "turn": None, "message": "The bot did not start."}
    record["seats"][1] |= {"fault": fault, "log": "[start] ImportError\n"}
    panel = debug(tab, "", record)
    expect(tab.locator(".replay-caption")).to_contain_text("random-b failed to start.")
    expect(panel.locator(".log")).to_have_text("ImportError")
    tab.keyboard.press("End")
    expect(panel).to_contain_text("The bot did not start.")
