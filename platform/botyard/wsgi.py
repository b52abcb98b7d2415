import os

from django.core.wsgi import get_wsgi_application

from botyard.project.middleware.utf8 import reading_utf8

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "botyard.settings")

application = reading_utf8(get_wsgi_application())
