"""The sentences that a replay shows."""

from tests.engines.titans_of_industry.positions import GAME, goods, play, position


def told(state, *moves):
    return [GAME.narrate(event).format("A", "B", "C") for event in play(state, *moves)]


def test_a_purchase_on_credit():
    state = position("purchases", stacks=[["F01"]], cash=[0], market=["F36"])
    assert told(state, "buy f36", "site f01") == [
        "A buys F36, a Factory that makes 1 basic good and 2 advanced goods.",
        "A builds F36 on top of F01 for $3K and scores 2 points.",
        "A is short of cash and takes 1 loan, worth $3K.",
        "The market is sold out, and the workers go out.",
    ]


def test_rent_and_a_sale():
    state = position("placement", stacks=[[], ["B03+"]], hand=[1, 0, 0], goods=[goods(wood=1, brick=1)])
    assert told(state, "place b03", "sell b03 points", "pay 1 wood 1 brick") == [
        "A sends a worker to B's Business B03, which earns B 2 points.",
        "A chooses to sell at B03 for points.",
        "A sells 1 wood and 1 brick at B03 for 4 points.",
    ]


def test_a_kept_card_is_named_only_to_its_owner():
    state = GAME.new(3, seed=1)
    [event] = state.apply(state.legal()[0])
    assert state.strategies[0][0].name in GAME.narrate(event.view(0))
    assert GAME.narrate(event.view(1)) == "{0} keeps one strategy card and puts the other two under the deck."
