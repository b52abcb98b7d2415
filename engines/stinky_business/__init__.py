"""Stinky Business: sort through the rubbish, recycle what pays, and burn the rest."""
