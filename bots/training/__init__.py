"""Every game as an environment for reinforcement learning. docs/training.md explains them.

env("kyoto-protocol", players=4)                        # PettingZoo: you play every seat
solo_env("kyoto-protocol", opponents=["greedy"] * 3)    # Gymnasium: you play one
"""

try:
    from bots.training.all_seats import AllSeatsEnv
    from bots.training.one_seat import OneSeatEnv
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"bots.training needs {error.name}. In Botyard's folder, run: pip install '.[training]'. "
        "A bot needs only bots.features.",
        name=error.name,
    ) from None

env = AllSeatsEnv
solo_env = OneSeatEnv

__all__ = ["AllSeatsEnv", "OneSeatEnv", "env", "solo_env"]
