"""Ratings, matchmaking and other statistics, as pure functions: no database, no clock, no Django."""
