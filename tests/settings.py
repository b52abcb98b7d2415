"""The site's settings, on a data folder that is this process's alone, whatever the environment says."""

import atexit
import os
import re
import shutil
import tempfile

# These would point the tests at a real site or a proxy, or change what Postgres and the commands print.
_IGNORED = r"(BOTYARD_|CELERY_|DATABASE_URL|PG|TQDM_).*|.*_proxy|(FORCE|NO)_COLOR|PYTHON_COLORS"
_postgres = os.environ.get("BOTYARD_POSTGRES_BIN") or "bundled"
for _name in list(os.environ):
    if re.fullmatch(_IGNORED, _name, re.IGNORECASE):
        del os.environ[_name]
os.environ["BOTYARD_POSTGRES_BIN"] = _postgres
os.environ["BOTYARD_DATA"] = tempfile.mkdtemp(prefix="botyard-test-")
os.environ["BOTYARD_CACHE"] = os.environ["BOTYARD_DATA"] + "/cache"
atexit.register(shutil.rmtree, os.environ["BOTYARD_DATA"], ignore_errors=True)

from botyard.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # The real one is slow on purpose.
WHITENOISE_AUTOREFRESH = True  # Otherwise every test client lists every static file.
