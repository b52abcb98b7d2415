"""Matches as JSON Lines: records, or training rows. Only `stored` needs Django."""
