"""House bots for Industrial Waste."""
