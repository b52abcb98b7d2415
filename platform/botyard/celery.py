"""The Celery app. It finds the `tasks.py` of each installed app."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "botyard.settings")

app = Celery("botyard")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
