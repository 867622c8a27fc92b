"""Backups: one zip file that any later release can restore, on either database.

It holds the rows of each table as JSON Lines, the migrations that they belong to, and the files.
"""

from collections.abc import Iterable
from typing import Any

from django.db.models import Model

FORMAT = 1
MANIFEST = "manifest.json"
_APPS = ("auth", "techlens", "recommender", "survey")
# Django makes permissions by itself, and the site uses neither them nor groups.
_LEFT_OUT = ("permission", "group", "heartbeat")


def kept_models(apps: Any) -> list[type[Model]]:
    models: Iterable[type[Model]] = apps.get_models(include_auto_created=True)
    return [
        model
        for model in models
        if model._meta.app_label in _APPS
        and not any(word in model._meta.db_table for word in _LEFT_OUT)
    ]


def columns_of(model: type[Model]) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields]
