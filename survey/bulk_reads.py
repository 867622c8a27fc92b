"""Reading stored answers in bulk, several times faster than through model instances."""

from collections.abc import Iterable
from typing import Any

import msgspec
from django.db import connection
from django.db.models import QuerySet, TextField
from django.db.models.expressions import RawSQL
from django.db.models.functions import Cast


def among(keys: Iterable[int]) -> RawSQL:
    """For an `__in` filter. The ORM is slower over so many values than the database is."""
    return RawSQL(",".join([f"{key:d}" for key in keys]) or "NULL", ())


def as_text(field: str) -> Cast:
    """A JSON field undecoded, for `decode`."""
    return Cast(field, TextField())


def decode(texts: Iterable[str | None]) -> list[Any]:
    return msgspec.json.decode(f"[{','.join([text or '{}' for text in texts])}]")


def columns(rows: QuerySet[Any], *fields: Any) -> list[tuple[Any, ...]]:
    """A tuple for each field, which must be a plain number or text."""
    with connection.cursor() as cursor:
        cursor.execute(*rows.values_list(*fields).query.sql_with_params())
        return list(zip(*cursor.fetchall(), strict=True)) or [()] * len(fields)
