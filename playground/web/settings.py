"""Django's settings. `docs/deploying.md` lists the environment variables behind them."""

import os

from playground import paths
from playground.limits import MIB
from playground.web import environment, services

DATA_DIR = environment.data_dir()
LESSON_DIRS = environment.lesson_dirs()
LIMITS = environment.limits()
WORKERS = environment.positive_number("PLAYGROUND_WORKERS", min(max(os.cpu_count() or 2, 2), 4))
WORKER_MEMORY_MIB = environment.positive_number("PLAYGROUND_WORKER_MEMORY_MIB", 512)
COMMANDS_PER_MINUTE = environment.positive_number("PLAYGROUND_COMMANDS_PER_MINUTE", 600)
SANDBOXES_PER_HOUR = environment.positive_number("PLAYGROUND_SANDBOXES_PER_HOUR", 3000)

MAX_REQUEST_BYTES = environment.positive_number("PLAYGROUND_MAX_REQUEST_BYTES", 8 * MIB)
# One limit for forms and files alike, and neither is spooled to a disk that may be full.
DATA_UPLOAD_MAX_MEMORY_SIZE = FILE_UPLOAD_MAX_MEMORY_SIZE = MAX_REQUEST_BYTES

# `hosting.secret` replaces a generated key with the database's own.
SECRET_KEY = environment.given_secret_key() or environment.generated_secret_key(DATA_DIR)
DEBUG = os.environ.get("PLAYGROUND_DEBUG") == "1"
ALLOWED_HOSTS = environment.allowed_hosts()

PUBLIC_URL = environment.public_url()
TRUSTED_PROXIES = environment.trusted_proxies()
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https://")
SECURE_SSL_HOST = PUBLIC_URL.removeprefix("https://")
SECURE_REDIRECT_EXEMPT = ["^healthz$"]
# A one-time link would otherwise reach a proxy's log with each file that its page loads.
SECURE_REFERRER_POLICY = "strict-origin"
SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60 if SECURE_SSL_REDIRECT else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = environment.switch("PLAYGROUND_HSTS_WHOLE_DOMAIN")

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_ace",
    "django_htmx",
    "playground.web.learn",
    "playground.web.unsaved",
    "playground.web.accounts",
    "playground.web.authoring",
    "playground.web.teach",
    "playground.web.hosting",
]
MIDDLEWARE = [
    "playground.web.middleware.read_as_utf8",
    "playground.web.middleware.content_security_policy",
    "playground.web.middleware.explain_untrusted_proxy",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "playground.web.middleware.refuse_large_bodies",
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
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "playground.web.context.site",
            ],
        },
    }
]
FORM_RENDERER = "playground.web.accounts.rendering.FormRenderer"

DATABASES = {"default": services.database(DATA_DIR) | {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# The cookie is a learner's only key to their work. Its name is our own, as cookies ignore the port.
SESSION_COOKIE_NAME = "playground_session"
SESSION_COOKIE_AGE = 365 * 24 * 60 * 60
SESSION_ENGINE = "playground.web.accounts.session_store"

REDIS_URL = services.redis_url()
CHANNEL_LAYERS = {"default": services.channel_layer(REDIS_URL)}

LOGIN_URL = "sign-in"
PASSWORD_HASHERS = ["playground.web.accounts.hashing.LightArgon2"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{rule}Validator"}
    for rule in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

LANGUAGE_CODE = "en"
LANGUAGE_COOKIE_NAME = "playground_language"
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

STATIC_URL = f"/static/{environment.static_version()}/"
STATICFILES_DIRS = [paths.STATIC]

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"without_tokens": {"class": "playground.web.logs.WithoutTokens"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "without_tokens"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # While Redis is away, channels_redis logs a traceback each second. `subscriptions` says it once.
    "loggers": {"django": {"handlers": [], "level": "ERROR"}, "channels_redis": {"level": "CRITICAL"}},
}
