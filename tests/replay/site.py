"""A stand-in for the site's match page: its header, its policy and its routes, answered in the browser."""

import json
from urllib.parse import urlsplit

from playwright.sync_api import expect

from arena import replay
from arena.replay.assets import STATIC

ADDRESS = "http://localhost/"
POLICY = "default-src 'self'; script-src 'self'; style-src 'self'"
WIDE = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 664}
PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Match</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="stylesheet" href="/theme.css"><link rel="stylesheet" href="/replay.css">
<script defer src="/replay.js"></script>
<header><h1>Botyard</h1></header>
<main><div class="replay" data-replay="settings"></div></main>
<script type="application/json" id="settings">{settings}</script>
"""
HEADER = "header { height: var(--header-height); padding: 12px; } header h1 { font-size: 18px; }"


def watch(page, record, fragment="", size=WIDE, authors=(), **settings):
    """Opens the record's replay."""
    settings["frames"] = {view: f"/frames/{view}" for view in replay.viewpoints(len(record["seats"]))}
    settings["authors"] = {seat: f"/author/{seat}" for seat in authors}

    def content(path):
        match path.split("/")[1:]:
            case ["frames", view]:
                return "application/json", json.dumps(replay.frames(record, view))
            case ["author", seat]:
                return "application/json", json.dumps(replay.author_data(record, int(seat)))
            case ["theme.css"]:
                return "text/css", (STATIC / "theme.css").read_text() + HEADER
            case ["replay.css"]:
                return "text/css", replay.stylesheet(record["game"])
            case ["replay.js"]:
                return "text/javascript", replay.script(record["game"])
        return "text/html", PAGE.format(settings=json.dumps(settings))

    def answer(route):
        kind, body = content(urlsplit(route.request.url).path)
        headers = {"Content-Type": f"{kind}; charset=utf-8", "Content-Security-Policy": POLICY}
        route.fulfill(body=body, headers=headers)

    page.unroute_all()
    page.route("**/*", answer)
    page.set_viewport_size(size)
    page.goto("about:blank")
    page.goto(ADDRESS + fragment)
    page.locator(".replay[data-frame]").wait_for()


def at_frame(page, frame):
    expect(page.locator(".replay")).to_have_attribute("data-frame", str(frame))
