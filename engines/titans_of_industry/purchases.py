"""Phase 1: a market is turned up, and the seats buy from it until it is empty or all have passed."""

from engines.titans_of_industry import events
from engines.titans_of_industry.moves import NEW_STACK, PASS
from engines.titans_of_industry.position import Log, Position


def begin(position: Position, log: Log) -> None:
    """One Factory and one Business are turned up for each player."""
    players, (factories, businesses) = len(position.order), position.decks
    cards = factories[:players] + businesses[:players]
    position.decks = factories[players:], businesses[players:]
    position.open_market(cards, min(factories[0].level, businesses[0].level))
    log.append(events.year_start(position.year, position.order, [card.id for card in cards]))
    ask_buy(position, position.order[0])


def ask_buy(position: Position, seat: int) -> None:
    """A seat may buy any card that it has a site for, even if it lacks the cash."""
    position.seat, position.decision = seat, "buy"
    if position.site_moves[seat]:  # A site for the market's lowest level suits every card.
        position.options = (PASS, *position.market)
    else:
        position.options = (PASS,)
        for card in position.market.values():
            if card.level > position.level and position.sites_for(seat, card.level):
                position.options += (card.moves.buy,)


def buy(position: Position, seat: int, move: str, log: Log) -> None:
    if move != PASS:
        position.card = card = position.market.pop(move)
        position.passes = 0
        log.append(card.bought[seat])
        ask_site(position, seat)
        return

    # A seat that passed may buy later, so only a whole lap of passes ends the phase (R4).
    position.passes += 1
    log.append(events.PASS[seat])
    if position.passes < len(position.order):
        ask_buy(position, position.lap[seat][0])
    else:
        _close_market(position, log)


def ask_site(position: Position, seat: int) -> None:
    assert position.card
    level = position.card.level
    position.decision = "site"
    position.options = (
        position.site_moves[seat] if level == position.level else position.sites_for(seat, level)
    )


def site(position: Position, seat: int, move: str, log: Log) -> None:
    """The card costs its level. A covered card keeps its points (R5), and its chit serves the new card."""
    card, position.card = position.card, None
    assert card
    if move == NEW_STACK:
        covers = None
        position.start_stack(seat, card)
    else:
        covered = position.tables.named_in[move]
        covers = covered.id
        position.cover(seat, covered, card)
    log.append(events.site(seat, card.id, covers, card.level, card.vp))
    position.pay(seat, card.level, log)
    if position.market:
        ask_buy(position, position.lap[seat][0])
    else:
        _close_market(position, log)


def _close_market(position: Position, log: Log) -> None:
    """Unsold cards leave the game."""
    unsold = position.market.values()
    position.discarded += tuple(unsold)
    log.append(events.market_close([card.id for card in unsold]) if unsold else events.SOLD_OUT)
    position.market, position.passes = {}, 0
