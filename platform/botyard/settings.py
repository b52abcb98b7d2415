"""Django's and Celery's settings. docs/running-a-site.md lists the environment variables that they read."""

import os
import warnings
from pathlib import Path

import django_stubs_ext

from botyard.project import environment, mail

django_stubs_ext.monkeypatch()  # Lets annotated code write `ModelAdmin[Match]`.
warnings.filterwarnings("ignore", message=".*invalid escape sequence")  # trueskill's docstrings cause it.

# Botyard

BOTYARD_DATA = environment.data_folder()
# Where a worker keeps the bots that it has unpacked and built. It is a cache.
BOTYARD_WORKSPACE = environment.workspace(BOTYARD_DATA)
_embedded = environment.embedded_postgres(BOTYARD_DATA)
BOTYARD_POSTGRES_FOLDER = _embedded.folder if _embedded else None
BOTYARD_NO_SANDBOX = environment.flag("BOTYARD_NO_SANDBOX")
BOTYARD_LEASE_SECONDS = environment.number("BOTYARD_LEASE_SECONDS", 30, least=2)
BOTYARD_LOG_DAYS = environment.number("BOTYARD_LOG_DAYS", 30)  # 0 keeps bots' private logs for ever.
BOTYARD_STALL_SECONDS = environment.number("BOTYARD_STALL_SECONDS", 30, least=2)

# Live matches

BOTYARD_LIVE_PER_PERSON = environment.number("BOTYARD_LIVE_PER_PERSON", 10, least=1)
BOTYARD_LIVE_PER_SITE = environment.number("BOTYARD_LIVE_PER_SITE", 1000, least=1)
BOTYARD_LIVE_STARTS_PER_HOUR = environment.number("BOTYARD_LIVE_STARTS_PER_HOUR", 100, least=1)
BOTYARD_LIVE_WARM = environment.number("BOTYARD_LIVE_WARM", 40, least=1)
BOTYARD_LIVE_MEMORY_MIB = environment.number("BOTYARD_LIVE_MEMORY_MIB", 3072, least=1)

# Accounts

BOTYARD_SIGN_UPS_PER_HOUR = environment.number("BOTYARD_SIGN_UPS_PER_HOUR", 250, least=1)
BOTYARD_BOTS_PER_GAME = environment.number("BOTYARD_BOTS_PER_GAME", 20, least=1)
BOTYARD_UPLOADS_PER_DAY = environment.number("BOTYARD_UPLOADS_PER_DAY", 100, least=1)
# 0 is no limit. A site that keeps logs for ever has none by default, since the limit deletes logs.
BOTYARD_STORAGE_MIB = environment.number("BOTYARD_STORAGE_MIB", 500 if BOTYARD_LOG_DAYS else 0)
BOTYARD_CHALLENGES_PER_DAY = environment.number("BOTYARD_CHALLENGES_PER_DAY", 20, least=1)

BOTYARD_SITE = mail.site_address()
_mail = mail.mail_server()
EMAIL_HOST, EMAIL_PORT = _mail.host, _mail.port
EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _mail.user, _mail.password
EMAIL_USE_TLS, EMAIL_USE_SSL = _mail.starttls, _mail.tls
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = _mail.sender

# Security

DEBUG = environment.flag("BOTYARD_DEBUG")
SECRET_KEY = environment.secret_key(BOTYARD_DATA)
ALLOWED_HOSTS = [*environment.words("BOTYARD_ALLOWED_HOSTS"), "localhost", "127.0.0.1", "[::1]"]
BOTYARD_PROXIES = environment.number("BOTYARD_PROXIES", int(environment.flag("BOTYARD_HTTPS")))

if environment.flag("BOTYARD_HTTPS"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = not environment.flag("BOTYARD_HSTS_HOST_ONLY")
    SECURE_HSTS_SECONDS = (365 if SECURE_HSTS_PRELOAD else 30) * 24 * 3600  # Preloading needs a year.
    SESSION_COOKIE_SECURE = True
    CSRF_COOKIE_SECURE = True

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]

# Django

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "botyard.apps.BotyardConfig",
    "arena.accounts",
    "arena.caching",
    "arena.submissions",
    "arena.matches",
    "arena.trials",
    "arena.live",
    "arena.ladders",
    "arena.tournaments",
    "arena.replay",  # For its static files.
    "arena.api",  # Likewise.
    "ninja",  # For its copy of Swagger UI.
    "arena.web",
]

AUTH_USER_MODEL = "accounts.User"
LOGIN_URL = "login"

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "botyard.project.middleware.content_security.content_security_policy",
    "botyard.project.middleware.nul_bytes.no_nul_in_the_admin",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "arena.web.middleware.once.act_once",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "arena.caching.versions.count_edits",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "arena.web.middleware.unsent.explain_unsent_forms",
    "botyard.project.middleware.private_site.keep_visitors_out",
    "botyard.project.middleware.unavailable_games.ExplainUnavailableGames",
]

DATA_UPLOAD_MAX_MEMORY_SIZE = 256 * 1024  # A body, without its files. Parsed JSON can be 30 times as large.
FILE_UPLOAD_HANDLERS = ["arena.submissions.upload_handler.CappedUploadHandler"]

ROOT_URLCONF = "botyard.urls"
WSGI_APPLICATION = "botyard.wsgi.application"

DATABASES = {"default": environment.database_settings(BOTYARD_DATA)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

TIME_ZONE = "UTC"
USE_I18N = False

# A wheel carries the templates inside this package. A checkout has them at its top.
_PACKAGE = Path(__file__).resolve().parent
TEMPLATE_FOLDER = (_PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parents[1]) / "templates"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [TEMPLATE_FOLDER],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["arena.web.templatetags.form_key"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

# Files are served from each app's static/ folder, so there is no collectstatic step.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s", "datefmt": "%Y-%m-%d %H:%M:%S"},
    },
    "filters": {
        "one_line": {"()": "botyard.project.logs.WithoutTraceback"},
        "outage": {"()": "botyard.project.logs.OutageInOneLine"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line", "filters": ["outage"]}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "arena": {"level": "INFO"},
        "botyard": {"level": "INFO"},
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},  # This leaves 404s out of the log.
        "django.security.DisallowedHost": {"filters": ["one_line"]},
        "psycopg.pool": {"level": "ERROR"},  # Celery reports a lost broker itself.
    },
}

# Celery. A message is only a wake-up: results and retries live in the database.

CELERY_BROKER_URL = os.environ.get("CELERY_BROKER_URL") or "pgmq://the-site-database"
if not os.environ.get("CELERY_BROKER_URL"):
    CELERY_BROKER_TRANSPORT = "botyard.hosting.broker:Transport"
if CELERY_BROKER_URL.lower().startswith("rediss://"):
    # Without this, kombu accepts any certificate. Any ssl_ option in the URL replaces it.
    CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": "required"}
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "visibility_timeout": 600,
    "wait_time_seconds": 0,
    # For Redis. kombu sets no limit, so a frozen server would hold the scheduler for ever.
    "socket_timeout": 3,
    "socket_connect_timeout": 3,
    "socket_keepalive": True,
}
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_POOL_LIMIT = 2
CELERY_TASK_IGNORE_RESULT = True
# With these two, a process holds no task but the one that it is running.
CELERY_TASK_ACKS_LATE = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = False
CELERY_WORKER_ENABLE_PREFETCH_COUNT_REDUCTION = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PROC_ALIVE_TIMEOUT = 60  # A new process tries its sandbox, which is slow on a busy host.
CELERY_WORKER_REDIRECT_STDOUTS = False
