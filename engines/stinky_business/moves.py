"""Every move's wording. Most moves name a component, so tables.py builds them once for each set."""

Moves = tuple[str, ...]

RESIGN, INVEST, DONE = "resign", "invest", "done"
DECLARATIONS = (RESIGN, INVEST)
CARD_VERBS = ("place", "hold", "landfill", "load")


def for_card(name: str) -> dict[str, str]:
    return {verb: f"{verb} {name}" for verb in CARD_VERBS}


def for_token(type: str) -> tuple[str, str]:
    return f"buy facility {type}", f"buy multiplier {type}"


def for_row(sector: str, number: int) -> tuple[str, str]:
    return f"buy first plant {sector.lower()} {number}", f"buy second plant {sector.lower()} {number}"


def for_space(number: int) -> str:
    return f"buy incinerator {number}"
