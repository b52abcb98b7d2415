"""A stand-in for the site's match page: its header, its policy and its routes, on a loopback server."""

import json
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from playwright.sync_api import expect

from arena import replay
from arena.replay.assets import STATIC

WIDE = {"width": 1280, "height": 800}
SHORT = {"width": 1366, "height": 640}
PHONE = {"width": 390, "height": 664}
PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Match</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="stylesheet" href="theme.css"><link rel="stylesheet" href="replay.css">
<script defer src="guard.js"></script><script defer src="replay.js"></script>
<header><h1>Botyard</h1></header>
<main><div class="replay" data-replay="settings"></div></main>
<script type="application/json" id="settings">{settings}</script>
"""
HEADER = "header { height: var(--header-height); padding: 12px; } header h1 { font-size: 18px; }"
VISITS = []


def content(path):
    if path == "/favicon.ico":
        return "image/x-icon", ""
    number, *route = path.split("/")[1:]
    record, settings = VISITS[int(number)]
    match route:
        case ["frames", view]:
            return "application/json", json.dumps(replay.frames(record, view))
        case ["author", seat]:
            return "application/json", json.dumps(replay.author_data(record, int(seat)))
        case ["theme.css"]:
            return "text/css", (STATIC / "theme.css").read_text() + HEADER
        case ["replay.css"]:
            return "text/css", replay.stylesheet(record["game"])
        case ["guard.js"]:
            return "text/javascript", (STATIC / "syntax-guard.js").read_text()
        case ["replay.js"]:
            return "text/javascript", replay.script(record["game"])
    return "text/html", PAGE.format(settings=json.dumps(settings))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        kind, body = content(self.path)
        self.send_response(200)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Security-Policy", "default-src 'self'")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@cache
def address():
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


def watch(page, record, *arguments, **settings):
    """Opens the record's replay, and waits until it is drawn."""
    visit(page, record, *arguments, **settings)
    page.locator(".replay[data-frame]").wait_for()


def visit(page, record, fragment="", size=WIDE, authors=(), **settings):
    settings["frames"] = {view: f"frames/{view}" for view in replay.viewpoints(len(record["seats"]))}
    settings["authors"] = {seat: f"author/{seat}" for seat in authors}
    VISITS.append((record, settings))
    page.set_viewport_size(size)
    page.goto(f"{address()}/{len(VISITS) - 1}/{fragment}")


def at_frame(page, frame):
    expect(page.locator(".replay")).to_have_attribute("data-frame", str(frame))
