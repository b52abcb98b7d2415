"""Unrated matches that someone is waiting for."""
