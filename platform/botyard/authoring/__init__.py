"""What the commands that play on this machine share. Nothing here needs Django or a database."""
