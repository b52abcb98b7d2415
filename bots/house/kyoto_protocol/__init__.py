"""House bots for Kyoto Protocol."""
