"""Sealed Bids: spend your cards on prizes, without knowing what the others have bid."""
