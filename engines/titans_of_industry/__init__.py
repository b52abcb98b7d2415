"""Titans of Industry: build Factories and Businesses, staff them, and turn goods into points."""
