collect_ignore = ["files"]  # A game written for 0.1.0. tests/plugins plays it, and it never changes.
