"""The site's settings, on a data folder that is this process's alone, whatever the environment says."""

import atexit
import os
import shutil
import tempfile

for _name in list(os.environ):
    if _name.startswith(("BOTYARD_", "CELERY_", "DATABASE_URL")) and _name != "BOTYARD_POSTGRES_BIN":
        del os.environ[_name]
os.environ["BOTYARD_DATA"] = tempfile.mkdtemp(prefix="botyard-test-")
os.environ["BOTYARD_CACHE"] = os.environ["BOTYARD_DATA"] + "/cache"
atexit.register(shutil.rmtree, os.environ["BOTYARD_DATA"], ignore_errors=True)

from botyard.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # The real one is slow on purpose.
WHITENOISE_AUTOREFRESH = True  # Otherwise every test client lists every static file.
