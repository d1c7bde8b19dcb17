"""Settings come from the environment; docs/settings.md lists them."""

import os
from importlib.metadata import distribution
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import platformdirs
from django.utils.csp import CSP

from bnsite.core.data_folder import prepare_data_folder
from bnsite.core.scratch import claim_scratch_folder

DATA = Path(os.environ.get("BNSITE_DATA") or platformdirs.user_data_dir("bnsite")).resolve()
_OWN_KEY = prepare_data_folder(DATA)
SECRET_KEY = os.environ.get("BNSITE_SECRET_KEY") or _OWN_KEY


def _number(name: str, default: float) -> float:
    return float(os.environ.get(f"BNSITE_{name}") or default)


# The wheel has templates/ and static/ inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").exists() else _PACKAGE.parent
_PLOTLY = distribution("plotly").locate_file("plotly/package_data")

DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *os.environ.get("BNSITE_HOSTS", "").split()]
PUBLIC_URL = os.environ.get("BNSITE_URL", "").rstrip("/")
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SECURE_HSTS_SECONDS = 180 * 86400
    SECURE_REDIRECT_EXEMPT = [r"^health/?$"]
ROOT_URLCONF = "bnsite.urls"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False

INSTALLED_APPS = [
    # First, so that its commands take the place of Django's own.
    "bnsite",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "bnsite.core",
    "bnsite.accounts",
    "bnsite.archive",
    "bnsite.search",
    "bnsite.desk",
    "bnsite.language_models",
    "bnsite.names",
    "bnsite.evaluation",
    "bnsite.articles",
    "bnsite.topics",
    "bnsite.jobs",
    "bnsite.ingest",
    "bnsite.recognition",
    "bnsite.web",
    "bnsite.demo",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "bnsite.web.submissions.once.OnceMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "bnsite.web.submissions.logins.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "bnsite.web.submissions.held.SentFromMiddleware",
    "bnsite.web.submissions.asking.AskFirstMiddleware",
    "bnsite.web.middleware.NotAPageMiddleware",
    "bnsite.web.middleware.FullDiskMiddleware",
    "bnsite.web.middleware.IndexBeingBuiltMiddleware",
    "axes.middleware.AxesMiddleware",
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

DATABASES: dict[str, Any] = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA / "bnsite.sqlite3",
        "OPTIONS": {
            # What is deleted is overwritten. Only some builds of SQLite do that unasked.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
            # A transaction that starts by reading cannot wait for the write lock later.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
        },
    }
}
if _url := os.environ.get("DATABASE_URL"):
    DATABASES["default"] = dj_database_url.parse(_url, conn_health_checks=True)
    if "postgresql" not in DATABASES["default"]["ENGINE"]:
        raise SystemExit(
            "DATABASE_URL must name a PostgreSQL database. Without it, SQLite is used."
        )
    # Each request has a thread of its own, and would open a connection of its own.
    _pool = {"min_size": 1, "max_size": 20, "timeout": 10}
    DATABASES["default"].setdefault("OPTIONS", {})["pool"] = _pool

LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "search"
CSRF_FAILURE_VIEW = "bnsite.web.submissions.logins.csrf_failure"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}"}
    for name in ("MinimumLengthValidator", "CommonPasswordValidator")
]
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
# By name and address together, so that nobody can lock a colleague or a whole newsroom out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT, AXES_COOLOFF_TIME, AXES_RESET_ON_SUCCESS = 5, 0.25, True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_TEMPLATE, AXES_DISABLE_ACCESS_LOG, AXES_ENABLE_ADMIN = "429.html", True, False
SECURE_CSP = {
    "default-src": [CSP.SELF],
    # Plotly adds an empty style element, and fills it by script. This is the hash of nothing.
    "style-src": [CSP.SELF, "'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='"],
    "img-src": [CSP.SELF, "data:"],
    "form-action": [CSP.SELF],
    **{name: [CSP.NONE] for name in ("base-uri", "frame-ancestors", "object-src")},
}
# Cookies are shared by every port of a host, and other Django sites may run on this one.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "bnsite_session", "bnsite_csrf"

STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static", ("plotly", str(_PLOTLY))]
SERVESTATIC_USE_FINDERS = True
_MEDIA = os.environ.get("BNSITE_MEDIA", "")
MEDIA_BUCKET = _MEDIA if _MEDIA.startswith("s3://") else ""
MEDIA_ROOT = Path(_MEDIA).resolve() if _MEDIA and not MEDIA_BUCKET else DATA / "media"
STORAGES: dict[str, Any] = {
    "default": {"BACKEND": "bnsite.core.storage.FolderStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if MEDIA_BUCKET:
    _bucket = {"bucket_name": urlsplit(_MEDIA).netloc, "location": urlsplit(_MEDIA).path.strip("/")}
    STORAGES["default"] = {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": _bucket}
# Always to disk, because the readers of uploads take paths.
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.TemporaryFileUploadHandler"]
DATA_UPLOAD_MAX_NUMBER_FILES = 500
SCRATCH_ROOT = DATA / "tmp"
FILE_UPLOAD_TEMP_DIR = claim_scratch_folder(SCRATCH_ROOT)
INDEX_ROOT = DATA / "index"
UNPACKED_MODELS = DATA / "unpacked-models"

LARGEST_UPLOAD = int(_number("LARGEST_UPLOAD_GB", 20) * 10**9)
KEPT_PASSES_BUDGET = int(_number("KEPT_PASSES_GB", 20) * 10**9)
DISK_RESERVE = int(_number("DISK_RESERVE_GB", 0.2) * 10**9)
ZIP_EXPANSION = _number("ZIP_EXPANSION", 20)
STALE_SECONDS = _number("STALE_SECONDS", 60)

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "bnsite.api.access.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": [
        "rest_framework.parsers.JSONParser",
        "rest_framework.parsers.MultiPartParser",
        "rest_framework.parsers.FormParser",
    ],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "bnsite.api.access.AlwaysAcceptable",
    "DEFAULT_PAGINATION_CLASS": "bnsite.api.access.Pages",
    "DEFAULT_FILTER_BACKENDS": ["bnsite.api.filters.Backend"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "bnsite.api.access.explain",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "bnsite",
    "VERSION": "1",
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "SERVE_INCLUDE_SCHEMA": False,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "ENUM_NAME_OVERRIDES": {
        "JobState": "bnsite.jobs.models.Job.State",
        "UploadState": "bnsite.ingest.models.Upload.State",
    },
}

CELERY_BROKER_URL = "filesystem://"
CELERY_BROKER_TRANSPORT: str | None = "bnsite.jobs.folder_transport:Transport"
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {
    "data_folder_in": str(DATA / "queue"),
    "data_folder_out": str(DATA / "queue"),
    "polling_interval": 0.2,
}
if _url := os.environ.get("REDIS_URL"):
    CELERY_BROKER_URL, CELERY_BROKER_TRANSPORT = _url, None
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 2, "max_retries": 0}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# Only a worker imports this.
CELERY_IMPORTS = ["bnsite.workflows.tasks"]
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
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
