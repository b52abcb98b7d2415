collect_ignore_glob = ["bots", "house", "[0-9]*"]  # These hold bots, which must not be imported for doctests.
