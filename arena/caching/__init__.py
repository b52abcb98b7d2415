"""Serves the pages and API routes that people watch from copies in each web process's memory.

No code has to invalidate a copy. Each request asks Postgres whether anything was written: see `versions`.
docs/architecture.md has the rules.
"""
