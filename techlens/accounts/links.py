"""Links that work once. Nobody is ever given a password."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.core import signing
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

_SETUP = "first-admin"
_SETUP_LIFETIME = timedelta(days=3)


def needs_first_admin() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


def setup_link() -> str:
    return settings.SITE_ORIGIN + reverse("accounts:setup", args=[signing.dumps(0, salt=_SETUP)])


def is_setup_token(token: str) -> bool:
    try:
        signing.loads(token, salt=_SETUP, max_age=_SETUP_LIFETIME)
    except signing.BadSignature:
        return False
    return needs_first_admin()


def password_link(user: User) -> str:
    """It lasts three days, or until the password is set."""
    key, token = (
        urlsafe_base64_encode(str(user.pk).encode()),
        default_token_generator.make_token(user),
    )
    return settings.SITE_ORIGIN + reverse("accounts:welcome", args=[key, token])
