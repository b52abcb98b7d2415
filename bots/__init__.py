"""The kit for Python bots, the starters, and the house bots."""
