"""The wiring: settings, URLs, the Celery app and the command. Importing this package imports nothing."""
