"""The queue of matches, the workers that play them, and their stored move logs."""
