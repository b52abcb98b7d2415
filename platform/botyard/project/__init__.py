"""What the Django project's settings, URLs and WSGI application are built from."""
