"""Speaks protocol 1 with no kit, and crashes if a message lacks anything that the protocol promises."""

import json
import sys

FIELDS = {
    "start": ["protocol", "game", "rules", "components", "clock", "players", "seat", "seed"],
    "turn": ["turn", "view", "events", "legal", "time_ms"],
    "end": ["scores", "ranks"],
}

asked = 0
for line in sys.stdin:
    message = json.loads(line)
    assert set(FIELDS.get(message["type"], [])) <= set(message), message
    if message["type"] == "start":
        assert message["protocol"] == 1
        print(f"plain sits in seat {message['seat']}")
        print(json.dumps({"ready": True}), flush=True)
    elif message["type"] == "turn":
        asked += 1
        move = message["legal"][asked % len(message["legal"])]
        print(json.dumps({"turn": message["turn"], "move": move}), flush=True)
    elif message["type"] == "end" and all(message[field] for field in FIELDS["end"]):
        print("plain saw the end", file=sys.stderr)
