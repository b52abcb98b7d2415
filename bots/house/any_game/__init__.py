"""House bots that play every game."""
