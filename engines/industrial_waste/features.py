"""Views and moves as numbers, for training. Trained weights depend on this, so version 1 never changes."""

from engines.encoding import (
    Bag,
    BySeat,
    Encoding,
    Flag,
    Items,
    Listed,
    Maybe,
    Number,
    OneOf,
    Pile,
    Ranked,
    Record,
    Seats,
    each,
)
from engines.industrial_waste.moves import ACTIONS, BIDS, BRIBE, DECLINE, FIRST_PICKS, PASS
from engines.industrial_waste.position import ACTING, AUCTION, BRIBING, DRAFT, OVER
from engines.industrial_waste.tables import CARDS, Tables


def version_1(players: int, tables: Tables) -> Encoding:
    seats = Seats(players)
    auction = Record(
        seller=OneOf(seats),
        lot=Number(),
        bidders=Ranked(seats),
        bids=Items(Number(), players),
        high_bid=Number(),
        high_bidder=OneOf(seats),
    )
    player = Record(
        growth=Number(),
        workers=Number(),
        labour=Number(),
        input=Number(),
        output=Number(),
        waste=Number(),
        zone=OneOf(["green", "yellow", "red"]),
        stock=Number(),
        cash=Number(),
        loans=Number(),
        hand=Bag(sorted(CARDS)),
        saved=OneOf(CARDS),
        lacks=Bag(["workers", "materials", "room"]),
        score=Number(),
    )
    fields = {
        "round": Number(),
        "last_round": Flag(),
        "phase": OneOf([BRIBING, DRAFT, ACTING, AUCTION, OVER]),
        "starter": OneOf(seats),
        "columns": Listed([Ranked(CARDS)] * (players + 1)),
        "auction": Maybe(auction),
        "supply": Number(),
        "deck_size": Number(),
        "deck": each(CARDS, Number()),
        "discards": Pile(CARDS, len(tables.cards)),
        "accident_aside": Flag(),
        "players": BySeat(players, player),
    }
    bids = list(BIDS)[: tables.highest_bid]
    return Encoding(players, fields, [BRIBE, DECLINE, *FIRST_PICKS[players], *ACTIONS, PASS, *bids])
