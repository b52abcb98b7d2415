"""House bots for Sealed Bids."""
