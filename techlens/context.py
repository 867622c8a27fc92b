"""What every template may use."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest


def site(request: HttpRequest) -> dict[str, Any]:
    # Not Django's LANGUAGES, which translates them: each language goes by its own name for itself.
    return {"language_names": settings.LANGUAGES}
