"""One set of settings for every set-up. docs/deployment.md lists the environment variables."""

from pathlib import Path

from techlens import environment

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates/ and locale/ inside the package; a clone has them beside it.
SITE_FILES = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
DATA_DIR = environment.data_folder()

DEBUG = False
SECRET_KEY = environment.secret_key(DATA_DIR)

_url = environment.site_url()
_https = _url.scheme == "https"
SITE_ORIGIN = f"{_url.scheme}://{_url.netloc}"
FORCE_SCRIPT_NAME = _url.path or None
ALLOWED_HOSTS = [_url.hostname, "localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [SITE_ORIGIN]
CSRF_COOKIE_HTTPONLY = True
CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = _https
CSRF_COOKIE_PATH = SESSION_COOKIE_PATH = f"{_url.path}/"
CSRF_FAILURE_VIEW = "techlens.errors.forged_form"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'none'"],
        "script-src": ["'self'"],
        "style-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "connect-src": ["'self'"],
        "form-action": ["'self'"],
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}

INSTALLED_APPS = ["techlens", "survey", "recommender", "django.contrib.staticfiles"]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "techlens.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [SITE_FILES / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
            ],
            "builtins": ["django.templatetags.i18n", "django.templatetags.static"],
        },
    }
]

DATABASES = {"default": environment.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
REDIS_URL = environment.redis_url()

# Machines share MEDIA_ROOT and keep copies of its indexes in LOCAL_FILES. By default they are one.
LOCAL_FILES = DATA_DIR / "files"
MEDIA_ROOT = environment.env.str("TECHLENS_FILES", "") or LOCAL_FILES

STATIC_URL = f"{_url.path}/static/"
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 600

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("pt-br", "Português")]
LANGUAGE_COOKIE_PATH = CSRF_COOKIE_PATH
LOCALE_PATHS = [SITE_FILES / "locale"]
TIME_ZONE = "UTC"

# Nothing here writes a participant's address, browser or answers.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "waitress": {"level": "ERROR"},
    },
}
