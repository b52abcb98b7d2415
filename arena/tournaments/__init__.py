"""Finite events among fixed entrants: round robin, Swiss and knockout."""
