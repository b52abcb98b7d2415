"""What each owner stores, and how it is freed. Matches, ratings and replays are never deleted."""
