"""Downloading what the site holds about a person, and deleting their account."""
