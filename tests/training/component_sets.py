"""For each game, a component set that is as far from the shipped one as its checks allow."""

from copy import deepcopy

from engines import GAMES


def _kyoto_protocol(data):
    data["offer"] = 6
    for fuel, cards in zip(data["fuels"].values(), (60, 60, 0, 1, 60), strict=True):
        fuel["cards"] = cards


def _industrial_waste(data):
    data |= {"column": 4, "last_round": 6, "workers": 7}
    data["cards"] = dict.fromkeys(data["cards"], 20) | {"accident": 1, "bribery": 0}
    data["money"]["highest_bid"] = 99


def _stinky_business(data):
    data["game"] |= {"hand_limit": 6, "litter_draw": 12, "starting_money": [300] * 5}
    data["deck"]["cards"] += [
        {"type": "bio", "value": 20 + n, "golden": False, "count": 2} for n in range(28)
    ]
    data["incineration"]["costs"] = list(range(8))
    for sector in data["sectors"].values():
        sector["rows"] = [[1 + row, 12] for row in range(8)]
    for board in data["boards"].values():
        board["spaces"] = 8


def _titans_of_industry(data):
    """Every line is a wildcard, and no two cards are alike, which gives tens of thousands of bundles."""
    for number, card in enumerate(data["factory"]):
        card["makes"] = {"basic": 1 + number % 9, "intermediate": 1 + number // 9, "producible": 7}
        card["makes"] |= {"advanced": 4} if card["level"] > 1 else {}
    for number, card in enumerate(data["business"]):
        card |= {"takes": {"basic": 1 + number % 9, "producible": 1 + number // 9}, "money": 5, "points": 5}
    data["numbers"] = {"starting_workers": 6, "most_workers": 6}


def extreme_components(slug):
    data = deepcopy(GAMES[slug].components.data)
    globals()[f"_{slug.replace('-', '_')}"](data)
    return GAMES[slug].component_set(data)
