"""Small bots written straight against the protocol, each with one quirk."""

import io
import textwrap

from arena.intake import from_path, from_upload
from arena.runner import Clock, Deal, Entrant
from bots.house import house_bots
from engines import GAMES

KYOTO = GAMES["kyoto-protocol"]

TEMPLATE = """
import json, os, sys, time
def burn(seconds):
    until = time.process_time() + seconds
    while time.process_time() < until: pass
asked = 0
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        pass
{start}
        print('{{"ready": true}}', flush=True)
    elif message["type"] == "turn":
        asked += 1
        move = message["legal"][0]
{turn}
        print(json.dumps({{"turn": message["turn"], "move": move}}), flush=True)
    else:
        pass
{end}
"""


def source(start="", turn="", end=""):
    """A bot that plays its first legal move, after running these statements for each type of message."""
    parts = {"start": start, "turn": turn, "end": end}
    return TEMPLATE.format(**{name: textwrap.indent(text, " " * 8) for name, text in parts.items()})


def bundle_of(text):
    return from_upload("main.py", io.BytesIO(text.encode()))


def scripted(**statements):
    return Entrant.of("scripted", bundle_of(source(**statements)))


def house(name="random"):
    return Entrant.of(name, from_path(house_bots(KYOTO.slug)[name]))


def deal(seed=1, **clock):
    return Deal(KYOTO, KYOTO.rules, KYOTO.components, Clock(**clock), seed)
