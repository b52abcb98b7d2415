"""People, teams and classes, with their sign-up, tokens, password resets and rate limits."""
