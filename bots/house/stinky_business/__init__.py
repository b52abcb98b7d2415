"""House bots for Stinky Business."""
