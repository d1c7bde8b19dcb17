"""Settings come from the environment; docs/settings.md lists them."""

import os
from importlib.metadata import distribution
from pathlib import Path

import platformdirs

from bnsite.data_folder import prepare_data_folder

DATA = Path(os.environ.get("BNSITE_DATA") or platformdirs.user_data_dir("bnsite")).resolve()
SECRET_KEY = prepare_data_folder(DATA)

# The wheel has templates/ and static/ inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").exists() else _PACKAGE.parent
_PLOTLY = distribution("plotly").locate_file("plotly/package_data")

DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *os.environ.get("BNSITE_HOSTS", "").split()]
ROOT_URLCONF = "bnsite.urls"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "bnsite",
    "bnsite.accounts",
    "bnsite.archive",
    "bnsite.search",
    "bnsite.desk",
    "bnsite.language_models",
    "bnsite.evaluation",
    "bnsite.pipeline",
    "bnsite.demo",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "OPTIONS": {
            "builtins": ["django.contrib.humanize.templatetags.humanize"],
            "context_processors": [
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "django.template.context_processors.request",
                "bnsite.accounts.roles.template_rights",
            ],
        },
    }
]

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA / "bnsite.sqlite3",
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL",
            # A transaction that starts by reading cannot wait for the write lock later.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
        },
    }
}

LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "search"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}"}
    for name in ("MinimumLengthValidator", "CommonPasswordValidator")
]
# Cookies are shared by every port of a host, and other Django sites may run on this one.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "bnsite_session", "bnsite_csrf"

STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static", ("plotly", str(_PLOTLY))]
SERVESTATIC_USE_FINDERS = True
MEDIA_ROOT = DATA / "media"
# Always to disk, because the readers of uploads take paths.
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.TemporaryFileUploadHandler"]
DATA_UPLOAD_MAX_NUMBER_FILES = 500
FILE_UPLOAD_TEMP_DIR = DATA / "tmp"
INDEX_ROOT = DATA / "index"
UNPACKED_MODELS = DATA / "unpacked-models"

LARGEST_UPLOAD = int(float(os.environ.get("BNSITE_LARGEST_UPLOAD_GB", 20)) * 10**9)
KEPT_PASSES_BUDGET = int(float(os.environ.get("BNSITE_KEPT_PASSES_GB", 20)) * 10**9)

CELERY_BROKER_URL = "filesystem://"
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "data_folder_in": str(DATA / "queue"),
    "data_folder_out": str(DATA / "queue"),
    "control_folder": str(DATA / "queue-control"),
    "polling_interval": 0.2,
}
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_REDIRECT_STDOUTS = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"timed": {"format": "%(asctime)s %(message)s", "datefmt": "%H:%M:%S"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "timed"}},
    "root": {"handlers": ["console"], "level": "ERROR"},
    "loggers": {
        "bnsite": {"level": "INFO"},
        "segmentation": {"level": "INFO"},
        "transcription": {"level": "INFO"},
        "django": {"level": "ERROR"},
    },
}
