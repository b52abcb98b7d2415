"""Collects big sets and plays them as late as it dares. It never thinks about pollution."""

from bots.kit import Turn, run

# Try other values as `greedy@early=1`.
PARAMS = {
    "early": 0,  # It starts to play this many turns before it has to.
    "draw_below": 0,  # It draws blind rather than add to a set of fewer cards than this.
}


def sets_needed(hand: dict[str, int], missing: int) -> int:
    """How many turns it takes to play that many cards, biggest sets first."""
    sizes = sorted((size for size in hand.values() if size), reverse=True)
    return sum(sum(sizes[:played]) < missing for played in range(len(sizes)))


def choose(turn: Turn) -> str:
    view, params = turn.view, PARAMS | turn.params
    me = view["players"][turn.seat]
    hand = me["hand"]
    biggest = max(hand, key=hand.get)
    play = f"play {hand[biggest]} {biggest}"

    # Play once the round has only just enough turns left: to meet the goal, or at last to empty the hand.
    turns_left = 1 if view["turns_left"] else 2 + view["decks"][view["round"] - 1] // turn.players
    missing = me["hand_size"] if view["round"] == 3 else view["goal"] - me["production"]
    if sets_needed(hand, missing) + params["early"] >= turns_left and play in turn.legal:
        return play

    # Until then, add to the biggest set that the offer allows.
    if view["offer"]:
        best = max(view["offer"], key=hand.get)
        return "draw" if hand[best] < params["draw_below"] and "draw" in turn.legal else f"take {best}"
    return play if play in turn.legal else turn.legal[0]


if __name__ == "__main__":
    run(choose)
