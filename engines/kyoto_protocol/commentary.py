"""Events as plain sentences."""

from engines.events import Json
from engines.phrases import counted, listed, who


def narrate(event: Json) -> str:
    match event:
        case {"type": "round_start", "round": round, "goal": goal, "offer": offer}:
            return f"Round {round} begins, with a production goal of {goal}. The offer is {listed(offer)}."
        case {"type": "take", "seat": seat, "fuel": fuel, "refill": refill}:
            return f"{who(seat)} takes {fuel} from the offer" + (f"; {refill} turns up." if refill else ".")
        case {"type": "draw", "seat": seat}:
            return f"{who(seat)} draws {event.get('fuel', 'a card')} from the deck."
        case {"type": "play", "seat": seat, "fuel": fuel, "count": count}:
            return f"{who(seat)} plays {count} {fuel}."
        case {"type": "flip", "seat": seat, "fuels": [first, second]} if first == second:
            return f"{who(seat)} flips 2 {first} face down."
        case {"type": "flip", "seat": seat, "fuels": fuels}:
            return f"{who(seat)} flips {listed(f'1 {fuel}' for fuel in fuels)} face down."
        case {"type": "pass", "seat": seat}:
            return f"{who(seat)} has no move and passes."
        case {"type": "closing_lap"}:
            return "The deck is empty: everyone has one more turn this round."
        case {"type": "round_end", "round": round, "discarded": cards}:
            left = listed(f"{cards.count(fuel)} {fuel}" for fuel in dict.fromkeys(cards))
            return f"Round {round} ends" + (f", discarding {left} from the offer." if cards else ".")
        case {"type": "shortfall", "seat": seat, "goal": goal, "penalties": penalties}:
            return f"{who(seat)} misses the goal of {goal} and loses {counted(penalties, 'point')}."
        case {"type": "pollution", "fuel": fuel, "seats": [seat], "penalties": fine}:
            return f"{who(seat)} burns the most {fuel} and is fined {counted(fine, 'point')}."
        case {"type": "pollution", "fuel": fuel, "seats": seats, "penalties": fine}:
            return (
                f"{listed(map(who, seats))} burn the most {fuel} and are each fined {counted(fine, 'point')}."
            )
    raise ValueError(f"Kyoto Protocol has no event like {event}.")
