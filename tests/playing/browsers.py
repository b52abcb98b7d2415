"""A person at a live match's page."""

from collections import Counter
from pathlib import Path
from random import Random

from playwright.sync_api import expect

WIDE = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
NEXT_CLICK = (Path(__file__).parent / "next_click.js").read_text()
# The page is asked until it has an answer. The others' moves are skipped, with the Skip button.
WHEN_READY = f"""async (luck) => {{
  const nextClick = {NEXT_CLICK};
  const pause = () => new Promise((wake) => setTimeout(wake, 15));
  for (const deadline = Date.now() + 120_000; Date.now() < deadline; await pause()) {{
    document.querySelector("[data-phase=showing] .live-tools > :last-child")?.click();
    const next = nextClick(luck);
    if (next) return next;
  }}
  throw new Error(`The turn never came: ${{document.body.innerText}}`);
}}"""


def click_to_the_end(page, touch=False, after_each=lambda kind: None):
    """Plays seeded random moves with the mouse or a finger. Gives how many clicks went where."""
    rng, clicks = Random(1), Counter()
    while (spot := page.evaluate(WHEN_READY, rng.random()))["kind"] != "end":
        (page.touchscreen.tap if touch else page.mouse.click)(spot["x"], spot["y"])
        clicks[spot["kind"]] += 1
        after_each(spot["kind"])
        assert clicks.total() < 5000, "the clicks make no move"
    return clicks


def in_phase(page, phase):
    expect(page.locator(".live-panel")).to_have_attribute("data-phase", phase)


def at_turn(page, turn):
    expect(page.locator(".replay")).to_have_attribute("data-frame", str(turn))


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)
