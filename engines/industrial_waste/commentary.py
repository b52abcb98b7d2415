"""Events as plain sentences."""

from collections.abc import Iterable

from engines.events import Json
from engines.phrases import counted, listed, who

TITLES = {"materials": "Raw Materials", "hiring": "Hiring/Firing", "tourism": "Trash Tourism"}


def narrate(event: Json) -> str:
    sentence = _action(event) or _auction(event) or _accident(event) or _round(event)
    if sentence is None:
        raise ValueError(f"Industrial Waste has no event like {event}.")
    return sentence


def title(card: str) -> str:
    return TITLES.get(card, card.title())


def _titles(cards: Iterable[str]) -> str:
    return listed(map(title, cards))


def _actor(event: Json) -> str:
    return who(event["seat"]) + (", with an Advisor," if event["advisor"] else "")


def improvement(track: str, value: int) -> str:
    """What an order asks with the track at this value, to follow "an order"."""
    if track == "labour":
        return f"needs {counted(value, 'worker')}"
    return f"uses {counted(value, 'material')}" if track == "input" else f"makes {value} waste"


def _action(event: Json) -> str | None:
    match event:
        case {"type": "order", "materials": materials, "waste": waste, "income": income}:
            used = counted(materials, "material")
            return (
                f"{_actor(event)} fills an order for {income} million, using {used} and making {waste} waste."
            )
        case {"type": "grow", "growth": growth}:
            return f"{_actor(event)} grows to {growth}."
        case {"type": "hire", "workers": workers}:
            return f"{_actor(event)} hires, and now has {counted(workers, 'worker')}."
        case {"type": "fire", "workers": workers}:
            return f"{_actor(event)} cuts back to {counted(workers, 'worker')}."
        case {"type": "innovate", "tracks": tracks, "cost": cost}:
            gains = listed(improvement(track, value) for track, value in tracks.items())
            return f"{_actor(event)} innovates for {cost} million: an order now {gains}."
        case {"type": "recycle", "removed": 0}:
            return f"{_actor(event)} plays Recycle, but has no waste to clear."
        case {"type": "recycle", "removed": removed}:
            return f"{_actor(event)} recycles {removed} waste."
        case {"type": "tourism", "seat": seat, "changes": changes}:
            return f"{_actor(event)} plays Trash Tourism{_tourism(seat, changes)}."
        case {"type": "repay", "seat": seat, "amount": amount}:
            return f"{who(seat)} uses an Advisor to repay a loan of {amount} million."
        case {"type": "discard", "seat": seat, "card": card}:
            return f"{who(seat)} discards {title(card)}."
        case {"type": "save", "seat": seat, "card": card}:
            return f"{who(seat)} saves {title(card)}."
        case {"type": "loan", "seat": seat, "count": count, "amount": amount}:
            loans = "a loan of" if count == 1 else f"{count} loans, worth"
            return f"{who(seat)} is short of cash and takes {loans} {amount} million."
    return None


def _tourism(seat: int, changes: list[int]) -> str:
    rivals = {other: change for other, change in enumerate(changes) if other != seat}
    parts = [f"sheds {-changes[seat]} waste"] if changes[seat] else []
    if len(rivals) > 1 and min(rivals.values()) == max(rivals.values()) > 0:
        parts.append(f"dumps {max(changes)} waste on every rival")
    elif loads := [f"{change} waste on {who(other)}" for other, change in rivals.items() if change]:
        parts.append(f"dumps {listed(loads)}")
    if len(parts) == 2:
        return f", {listed(parts)}"
    return f" and {parts[0]}" if parts else ", to no effect"


def _auction(event: Json) -> str | None:
    match event:
        case {"type": "auction", "lot": 0}:
            return f"{_actor(event)} plays Raw Materials, but the supply is empty."
        case {"type": "auction", "lot": lot}:
            return f"{_actor(event)} puts {counted(lot, 'material')} up for auction."
        case {"type": "bid", "seat": seat, "amount": amount}:
            return f"{who(seat)} bids {amount} million."
        case {"type": "pass", "seat": seat}:
            return f"{who(seat)} passes."
        case {"type": "sale", "seller": seller, "buyer": buyer, "lot": lot, "price": price}:
            payee = "the bank" if buyer == seller else who(seller)
            return f"{who(buyer)} wins {counted(lot, 'material')} and pays {payee} {price} million."
        case {"type": "no_sale"}:
            return "Nobody bid, so the lot stays in the supply."
    return None


def _accident(event: Json) -> str | None:
    match event:
        case {"type": "accident", "closing": closing, "seats": seats}:
            news = "The game ends with one last accident" if closing else "The Accident card turns up"
            if not seats:
                return f"{news}, but every factory is in the green."
            verb = "has" if len(seats) == 1 else "have"
            return f"{news}, and {listed(map(who, seats))} {verb} too much waste!"
        case {"type": "bribe", "seat": seat, "amount": amount}:
            return f"{who(seat)} pays a bribe of {amount} million, so as to lose no growth."
        case {"type": "decline", "seat": seat}:
            return f"{who(seat)} chooses not to bribe."
        case {"type": "fine", "seat": seat, "zone": zone, "amount": amount, "growth_lost": lost}:
            setback = f" and loses {lost} growth" if lost else ""
            return f"{who(seat)}, in the {zone} zone, is fined {amount} million{setback}."
    return None


def _round(event: Json) -> str | None:
    match event:
        case {"type": "round_start", "round": round, "starter": starter}:
            return f"Round {round} begins, and {who(starter)} goes first."
        case {"type": "last_round", "round": round, "seat": None}:
            return f"Round {round} is the last one allowed."
        case {"type": "last_round", "seat": seat}:
            return f"{who(seat)} has reached the end of the growth track, so this round is the last!"
        case {"type": "deal", "cards": [], "repeats": repeats}:
            return f"The deal discards {counted(len(repeats), 'repeat')}."
        case {"type": "deal", "cards": cards, "repeats": repeats}:
            skipped = f", discarding {counted(len(repeats), 'repeat')}" if repeats else ""
            return f"The deal lays out {counted(len(cards), 'card')}{skipped}."
        case {"type": "reshuffle", "accident": True}:
            return "The Accident and the discards are shuffled back into the deck."
        case {"type": "reshuffle"}:
            return "The deck runs out, and the discards are shuffled to make a new one."
        case {"type": "pick", "seat": seat, "cards": cards}:
            return f"{who(seat)} takes {_titles(cards)}."
        case {"type": "draft_end", "discarded": discarded, "returned": returned}:
            back = ", and saved cards return to hand" if any(returned) else ""
            return f"The column of {_titles(discarded)} is discarded{back}."
        case {"type": "costs", "amounts": amounts} if len(set(amounts)) == 1:
            return f"Everyone pays {amounts[0]} million in running costs."
        case {"type": "costs", "amounts": amounts}:
            bills = listed(f"{amount} million for {who(seat)}" for seat, amount in enumerate(amounts))
            return f"Running costs come to {bills}."
    return None
