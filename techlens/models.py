import hashlib
import secrets

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone


class ApiToken(models.Model):
    """Only a digest is kept, so neither the database nor a backup can give a token away."""

    user = models.OneToOneField(User, models.CASCADE, related_name="api_token")
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Token of {self.user}"

    @classmethod
    def issue(cls, user: User) -> str:
        """A new token, which replaces the user's last."""
        token = secrets.token_urlsafe(32)
        fresh = {"digest": cls.digest_of(token), "created_at": timezone.now()}
        cls.objects.update_or_create(user=user, defaults=fresh)
        return token

    @staticmethod
    def digest_of(token: str) -> str:
        return hashlib.sha256(token.encode()).hexdigest()
