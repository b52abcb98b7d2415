"""House bots for Titans of Industry."""
