"""Bots, and the uploads that play for them."""
