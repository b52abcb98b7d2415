"""Events as plain sentences."""

from collections import Counter
from collections.abc import Sequence

from engines.events import Json
from engines.phrases import counted, listed, who

TIMES = "\N{MULTIPLICATION SIGN}"


def _named(cards: Sequence[str]) -> str:
    """
    >>> _named(["bio 2", "garbage", "garbage"])
    'bio 2 and garbage (twice)'
    """
    repeats = {1: "", 2: " (twice)"}
    return listed(card + repeats.get(count, f" ({count} times)") for card, count in Counter(cards).items())


def _seen(event: Json) -> str:
    """The cards if the viewer saw them, or else how many they were."""
    return _named(event["cards"]) if "cards" in event else counted(event["count"], "card")


def _refill(event: Json) -> str:
    golden = f"a {event['golden']}" if "golden" in event else "a golden card"
    if event["added"]:
        return f"Sector I is topped up with {counted(event['added'], 'card')} and {golden}."
    if event["removed"]:
        return f"Sector I loses {counted(event['removed'], 'card')} at random and gains {golden}."
    return f"Sector I gains {golden}."


def narrate(event: Json) -> str:
    name = who(event["seat"]) if "seat" in event else ""
    match event:
        case {"type": "round_start", "round": round, "leader": leader}:
            return f"Round {round} begins, and {who(leader)} leads."
        case {"type": "reshuffle", "count": count}:
            return f"The discards are shuffled into a new draw pile of {counted(count, 'card')}."
        case {"type": "redraw", "cards": cards}:
            return f"{name} draws nothing but junk, discards {_named(cards)}, and draws again."
        case {"type": "draw", "count": 0}:
            return f"{name} finds no card left to draw."
        case {"type": "draw"}:
            return f"{name} draws {_seen(event)}."
        case {"type": "place", "card": card}:
            return f"{name} places {card} on its board."
        case {"type": "hold"}:
            return f"{name} takes {event.get('card', 'a card')} into hand."
        case {"type": "landfill", "card": card, "points": points}:
            effect = f"{'gains' if points > 0 else 'loses'} {counted(abs(points), 'point')}"
            return f"{name} buries {card} in the landfill" + (f" and {effect}." if points else ".")
        case {"type": "load", "card": card}:
            return f"{name} loads {card} from hand onto its board."
        case {"type": "litter"}:
            return f"{name} leaves {_seen(event)} in sector I."
        case {"type": "refill"}:
            return _refill(event)
        case {"type": "resign", "income": income}:
            return f"{name} sits out this round's investment and takes ${income}."
        case {"type": "invest"}:
            return f"{name} chooses to invest."
        case {"type": "facility", "board": board, "capacity": 1, "cost": cost}:
            return f"{name} opens the {board} board with a facility for ${cost}."
        case {"type": "facility", "board": board, "capacity": capacity, "cost": cost}:
            return f"{name} adds a facility for ${cost}: the {board} board now takes {capacity} cards."
        case {"type": "multiplier", "board": board, "multiplier": multiplier, "cost": cost}:
            return f"{name} raises the {board} multiplier to {TIMES}{multiplier} for ${cost}."
        case {"type": "unlock", "sector": sector, "cost": cost, "rate": rate}:
            return f"{name} unlocks sector {sector} for ${cost}. An incinerator earns ${rate} a round."
        case {"type": "plant", "sector": sector, "row": row, "plants": plants, "cost": cost}:
            which = "a" if plants == 1 else "a second"
            return f"{name} builds {which} recycling plant in row {row} of sector {sector} for ${cost}."
        case {"type": "incinerator", "space": space, "cost": cost}:
            return f"{name} builds an incinerator on space {space} for ${cost}."
        case {"type": "done", "phase": "buy"}:
            return f"{name} has finished investing."
        case {"type": "done"}:
            return f"{name} keeps what is in hand."
        case {"type": "recycle", "sector": sector, "count": 0}:
            return f"{name} finds sector {sector} empty."
        case {"type": "recycle", "sector": sector, "row": row}:
            return f"{name} draws {_seen(event)} from sector {sector} for row {row}."
        case {"type": "return", "sector": sector}:
            return f"{name} puts {_seen(event)} back in sector {sector}."
        case {"type": "inspect", "cards": []}:
            return "Sector III is empty, so there is nothing to burn."
        case {"type": "inspect", "cards": cards, "unburnable": unburnable}:
            aside = f", of which {_named(unburnable)} will not burn" if unburnable else ""
            return f"Sector III is turned over: {counted(len(cards), 'card')}{aside}."
        case {"type": "burn", "space": space, "cards": []}:
            return f"{name} earns nothing from incinerator {space}: too few cards are left."
        case {"type": "burn", "space": space, "cards": cards, "income": income}:
            return f"{name} burns {counted(len(cards), 'card')} in incinerator {space} and earns ${income}."
        case {"type": "process", "cards": cards, "multiplier": multiplier, "income": income}:
            times = f" at {TIMES}{multiplier}" if multiplier > 1 else ""
            return f"{name} processes {_named(cards)}{times} for ${income}."
        case {"type": "round_end", "round": round}:
            return f"Round {round} ends: sector III is cleared, and the other piles move along."
    raise ValueError(f"Stinky Business has no event like {event}.")
