"""The embedded Postgres: a private server in the data folder, with a socket and no TCP port."""
