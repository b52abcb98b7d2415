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


def test_the_tab_shows_the_message_legal_moves_reply_times_and_log_of_a_turn(page):
    message = SENT[4]
    move = RECORD["moves"][message["turn"]]
    tab = debug(page, f"#turn={message['turn']}")
    expect(tab.locator(".reply")).to_have_text(move["move"])
    assert json.loads(tab.locator(".message").text_content()) == message
    assert [text.removesuffix(" ✓") for text in tab.locator("li").all_text_contents()] == message["legal"]
    expect(tab.locator(".log")).to_have_text(f"seat 1 likes {move['move']}")
    used, left = (float(text[:-3].replace(",", "")) for text in tab.locator("dd").all_text_contents()[1:3])
    assert used == pytest.approx(move["cpu_us"] / 1000, abs=0.01)
    assert left == pytest.approx(SENT[5]["time_ms"] - RECORD["clock"]["increment_ms"], abs=1)
    assert axe_findings(page, within=".author") == []

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    tab.get_by_role("button", name="Copy").click()
    expect(tab).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == json.dumps(message, separators=(",", ":"))


def test_the_tab_steps_through_decisions_and_shows_the_board_before_one(page):
    tab = debug(page, "")
    assert json.loads(tab.locator(".message").text_content()) == SENT[0]
    for message in SENT[1:3]:
        tab.get_by_role("button", name="next decision").click()
        at_frame(page, message["turn"] + 1)
    tab.get_by_role("button", name="Before").click()
    at_frame(page, SENT[2]["turn"])
    assert json.loads(tab.locator(".message").text_content()) == SENT[2]
    tab.get_by_role("button", name="previous decision").click()
    at_frame(page, SENT[1]["turn"] + 1)


def test_a_fault_is_marked_on_the_scrubber_and_explained(page):
    tab = debug(page, "")
    page.get_by_role("button", name="random-b (seat 1) ran out of time").click()
    at_frame(page, FAULT["turn"] + 1)
    expect(page.locator(".replay-caption")).to_contain_text(f"ran out of time. {FAULT['message']}")
    expect(tab).to_contain_text(FAULT["message"])
    expect(tab.locator(".log")).to_have_text("still thinking")
    expect(tab.locator(".reply")).to_have_count(0)


def test_a_fault_at_start_up_is_explained_at_the_set_up(page):
    record = play("kyoto-protocol", 2, fault=(1, 0))
    fault = {"kind": "start", "turn": None, "message": "The bot did not start."}
    record["seats"][1] |= {"fault": fault, "log": "[start] ImportError\n"}
    tab = debug(page, "", record)
    expect(page.locator(".replay-caption")).to_contain_text("random-b failed to start.")
    expect(tab.locator(".log")).to_have_text("ImportError")
    page.keyboard.press("End")
    expect(tab).to_contain_text("The bot did not start.")
