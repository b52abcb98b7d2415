"""Events as plain sentences."""

from engines.events import Json
from engines.phrases import counted, listed, who
from engines.titans_of_industry.goods import GOODS
from engines.titans_of_industry.tables import FACTORY

SPACES = {
    **{pile: f"to the {pile} pile" for pile in ("wood", "stone", "brick", "money")},
    "bribe": "to bribe the union",
    "factory boost": "to boost a Factory",
    "business boost": "to boost a Business",
    "buy goods": "to the Warehouse, to buy goods",
    "buy strategy": "to buy a strategy card",
    "temp worker": "to fetch the Temp Worker",
    "factory upgrade": "to upgrade a Factory",
    "business upgrade": "to upgrade a Business",
    "order 1": "to claim first place in next year's order",
    "order 2": "to claim second place in next year's order",
    "train": "to train a new worker",
}


def goods_in_words(lines: dict[str, int]) -> str:
    return listed(
        f"{count} {symbol}" if symbol in GOODS else counted(count, f"{symbol} good")
        for symbol, count in lines.items()
    )


def amount_in_words(amount: int, of: str) -> str:
    return {"money": f"${amount}K", "points": counted(amount, "point")}.get(of, f"{amount} {of}")


def _building(event: Json) -> str:
    owner = "its own" if event["owner"] == event["seat"] else f"{who(event['owner'])}'s"
    rent = f", which earns {who(event['owner'])} {counted(event['rent'], 'point')}" if event["rent"] else ""
    return f"{owner} {event['kind'].title()} {event['card']}{rent}"


def narrate(event: Json) -> str:
    if "seat" in event:
        return f"{who(event['seat'])} {_deed(event)}."
    match event:
        case {"type": "year_start", "year": year, "order": order, "market": market}:
            seats = listed(map(who, order))
            return f"{year} begins with {len(market)} buildings for sale. The order is {seats}."
        case {"type": "market_close", "discarded": []}:
            return "The market is sold out, and the workers go out."
        case {"type": "market_close", "discarded": cards}:
            leave = "leaves" if len(cards) == 1 else "leave"
            return f"Everyone has passed, so {counted(len(cards), 'unsold building')} {leave} the game."
        case {"type": "cleanup", "year": year, "training": training}:
            but = f", except {len(training)} still in training," if training else ""
            return f"{year} ends. The workers come home{but} and every pile grows by 1."
        case {"type": "game_end", "year": year}:
            return f"The game ends with {year}, and the strategy cards are shown."
    raise ValueError(f"Titans of Industry has no event like {event}.")


def _deed(event: Json) -> str:
    """What the event's seat does, to follow its name."""
    match event:
        case {"type": "draw_strategy", "names": names}:
            return f"draws the strategy cards {listed(names)}"
        case {"type": "draw_strategy"}:
            return "draws three strategy cards"
        case {"type": "keep"}:
            return f"keeps {event.get('name', 'one strategy card')} and puts the other two under the deck"
        case {"type": "pass"}:
            return "passes"
        case {"type": "buy", "card": card, "kind": kind, "goods": lines}:
            verb = "makes" if kind == FACTORY else "takes"
            return f"buys {card}, a {kind.title()} that {verb} {goods_in_words(lines)}"
        case {"type": "site", "card": card, "covers": covers, "price": price, "points": points}:
            where = f"on top of {covers}" if covers else "on a new site"
            return f"builds {card} {where} for ${price}K and scores {counted(points, 'point')}"
        case {"type": "loan", "loans": loans, "amount": amount}:
            return f"is short of cash and takes {counted(loans, 'loan')}, worth ${amount}K"
        case {"type": "place_space", "space": space}:
            return f"sends a worker {SPACES[space]}"
        case {"type": "place_building"}:
            return f"sends a worker to {_building(event)}"
        case {"type": "target"}:
            return f"slips an extra worker into {_building(event)}"
        case {"type": "stay_home", "workers": workers}:
            return f"has nowhere to send {counted(workers, 'worker')}"
        case {"type": "collect", "pile": pile, "amount": amount}:
            return f"takes {amount_in_words(amount, pile)} from the pile"
        case {"type": "boost", "card": card, "kind": kind}:
            return f"boosts {kind.title()} {card} for this year"
        case {"type": "produce", "card": card, "goods": goods}:
            return f"makes {goods_in_words(goods)} at {card}"
        case {"type": "sell", "card": card, "currency": currency}:
            return f"chooses to sell at {card} for {currency}"
        case {"type": "sale", "card": card, "goods": goods, "currency": currency, "amount": amount}:
            return f"sells {goods_in_words(goods)} at {card} for {amount_in_words(amount, currency)}"
        case {"type": "buy_goods", "price": price}:
            return f"pays ${price}K for two goods from the Warehouse"
        case {"type": "take", "good": good}:
            return f"takes 1 {good} from the Warehouse"
        case {"type": "buy_strategy", "price": price}:
            return f"pays ${price}K towards a strategy card"
        case {"type": "pay_strategy", "goods": goods}:
            return f"hands in {goods_in_words(goods)} for the strategy card"
        case {"type": "done"}:
            return "is done with sales for the year"
        case {"type": "temp_worker"}:
            return "takes on the Temp Worker for one year"
        case {"type": "upgrade", "card": card, "kind": kind}:
            return f"upgrades {kind.title()} {card} and scores 1 point"
        case {"type": "skip", "kind": kind}:
            return f"upgrades no {kind.title()}"
        case {"type": "upkeep", "amount": amount}:
            return f"pays ${amount}K in upkeep" if amount else "owes no upkeep"
        case {"type": "hire", "price": price, "hired": hired}:
            return f"pays ${price}K to hire a trained worker, and now has {hired}"
        case {"type": "repay", "price": price, "loans": loans}:
            return f"repays a loan for ${price}K and has {loans or 'none'} left"
        case {"type": "stop", "loans": loans}:
            return f"leaves {counted(loans, 'loan')} unpaid"
        case {"type": "strategy_score", "name": name, "points": points}:
            return f"shows {name}, worth {counted(points, 'point') if points else 'nothing'}"
        case {"type": "final_score", "goods": goods, "cash": cash, "loans": loans, "total": total}:
            changes = (goods, "leftover goods"), (cash, "cash"), (loans, "unpaid loans")
            counting = [f"{points:+} for {cause}" for points, cause in changes if points]
            return f"ends on {counted(total, 'point')}" + (
                f", counting {listed(counting)}" if counting else ""
            )
    raise ValueError(f"Titans of Industry has no event like {event}.")
