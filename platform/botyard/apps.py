from django.apps import AppConfig


class BotyardConfig(AppConfig):
    name = "botyard"

    def ready(self) -> None:
        # Every process that has Django set up sends its `shared_task`s through our Celery app.
        from botyard.celery import app

        app.set_default()
