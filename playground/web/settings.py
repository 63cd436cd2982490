"""Django's settings. `docs/running.md` lists the environment variables behind them."""

import os

from playground import paths
from playground.web import environment

DATA_DIR = environment.data_dir()
LIMITS = environment.limits()
WORKERS = environment.positive_number("PLAYGROUND_WORKERS", min(max(os.cpu_count() or 2, 2), 4))
WORKER_MEMORY_MIB = environment.positive_number("PLAYGROUND_WORKER_MEMORY_MIB", 512)
COMMANDS_PER_MINUTE = environment.positive_number("PLAYGROUND_COMMANDS_PER_MINUTE", 600)
SANDBOXES_PER_HOUR = environment.positive_number("PLAYGROUND_SANDBOXES_PER_HOUR", 3000)

SECRET_KEY = environment.secret_key(DATA_DIR)
DEBUG = os.environ.get("PLAYGROUND_DEBUG") == "1"
ALLOWED_HOSTS = environment.allowed_hosts()

INSTALLED_APPS = [
    "servestatic",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_ace",
    "django_htmx",
    "playground.web.learn",
    "playground.web.accounts",
    "playground.web.authoring",
    "playground.web.teach",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "playground.web.urls"
ASGI_APPLICATION = "playground.web.asgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [paths.TEMPLATES],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "django.templatetags.static", "playground.web.filters"],
            "context_processors": [
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "playground.web.context.site",
            ],
        },
    }
]
FORM_RENDERER = "playground.web.accounts.rendering.FormRenderer"

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "playground.sqlite3",
        "OPTIONS": {"init_command": "PRAGMA journal_mode=WAL", "transaction_mode": "IMMEDIATE", "timeout": 20},
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# The cookie is a learner's only key to their work. Its name is our own, as cookies ignore the port.
SESSION_COOKIE_NAME = "playground_session"
SESSION_COOKIE_AGE = 365 * 24 * 60 * 60

# By default, a tab that has been open for a day would stop hearing of the others.
CHANNEL_LAYERS = {
    "default": {"BACKEND": "channels.layers.InMemoryChannelLayer", "CONFIG": {"group_expiry": SESSION_COOKIE_AGE}}
}

LOGIN_URL = "sign-in"
PASSWORD_HASHERS = ["playground.web.accounts.hashing.QueuedArgon2"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{rule}Validator"}
    for rule in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

LANGUAGE_CODE = "en"
LANGUAGES = [
    ("en", "English"),
    ("de", "Deutsch"),
    ("es", "Español"),
    ("ja", "日本語"),
    ("ko", "한국어"),
    ("ru", "Русский"),
]
LOCALE_PATHS = [DATA_DIR / "locale"]
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
STATICFILES_DIRS = [paths.STATIC]
SERVESTATIC_USE_FINDERS = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
