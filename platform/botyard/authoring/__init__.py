"""What the commands for bot authors share. Nothing here needs Django or a database."""
