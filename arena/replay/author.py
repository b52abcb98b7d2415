"""What one seat's author may see of a match: its messages, its replies and its private log."""

from arena.replay.deltas import encoded
from arena.replay.playback import ReplayError, replaying
from arena.runner.log import by_turn
from arena.runner.record import messages
from engines import Json


def author_data(record: Json, seat: int) -> Json:
    """The document behind the viewer's Debug tab. Give it only to that seat's owner and to staff."""
    if seat not in range(len(record["seats"])):
        raise ReplayError(f"There is no seat {seat}. This match has seats 0 to {len(record['seats']) - 1}.")
    with replaying(record):
        sent = [message for to, message in messages(record) if to == seat]
    asked = [record["moves"][message["turn"]] for message in sent if message["type"] == "turn"]
    return {
        "messages": encoded(sent),
        # Where the bot faulted, the recorded move is the passive one and not its reply.
        "replies": [
            {"move": move["move"] if move["by"] == "bot" else None, "cpu_us": move["cpu_us"]}
            for move in asked
        ],
        "log": by_turn(record["seats"][seat].get("log", "")),
    }
