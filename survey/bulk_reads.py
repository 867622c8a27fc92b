"""Reading stored answers in bulk, several times faster than through model instances."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any

import msgspec
from django.db import connection
from django.db.models import Aggregate, QuerySet, TextField
from django.db.models.expressions import RawSQL
from django.db.models.functions import Cast


def among(keys: Iterable[int]) -> RawSQL:
    """For an `__in` filter. The ORM is slower over so many values than the database is."""
    return RawSQL(",".join([f"{key:d}" for key in keys]) or "NULL", ())


def as_text(field: str) -> Cast:
    """A JSON field undecoded, for `decode`."""
    return Cast(field, TextField())


def decode(texts: Iterable[str | None], kind: Any = Any) -> list[Any]:
    return msgspec.json.decode(f"[{','.join([text or '{}' for text in texts])}]", type=list[kind])


def values_of(texts: Iterable[str | None], keys: Sequence[str]) -> list[list[Any]]:
    """A column for each key of some JSON objects, with None where it lacks. The rest is skipped."""
    names = {f"key{number}": key for number, key in enumerate(keys)}
    objects = decode(texts, _struct_of(tuple(names.items())))
    return [list(map(attrgetter(name), objects)) for name in names]


@lru_cache(maxsize=64)
def _struct_of(names: tuple[tuple[str, str], ...]) -> type:
    fields: list[Any] = [(name, Any, None) for name, _key in names]
    return msgspec.defstruct("Chosen", fields, rename=dict(names), gc=False)


def columns(rows: QuerySet[Any], *fields: Any) -> list[tuple[Any, ...]]:
    """A tuple for each field, which must be a plain number or text."""
    with connection.cursor() as cursor:
        cursor.execute(*rows.values_list(*fields).query.sql_with_params())
        return list(zip(*cursor.fetchall(), strict=True)) or [()] * len(fields)


class _Joined(Aggregate):
    function, output_field = "STRING_AGG", TextField()
    template = "%(function)s(COALESCE(%(expressions)s, '{}'), ',')"

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, function="GROUP_CONCAT", **context)


def json_columns(rows: QuerySet[Any], *fields: str) -> list[list[str]]:
    """Fields of JSON or whole numbers, for `decode`, in no set order. One row carries them all."""
    joined = rows.aggregate(**{f"all_{field}": _Joined(as_text(field)) for field in fields})
    return [[text] if text else [] for text in joined.values()]
