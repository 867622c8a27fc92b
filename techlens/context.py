"""What every template may use."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest

from techlens.health import notices


def site(request: HttpRequest) -> dict[str, Any]:
    # Not Django's LANGUAGES, which translates them: each language goes by its own name for itself.
    return {"language_names": settings.LANGUAGES, "health_notices": notices}
