"""The site and everything under it: see docs/architecture.md for the floors."""
