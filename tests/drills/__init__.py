"""Long trials of the real stack. Each is a command: `python -m tests.drills.NAME`."""
