"""The plainest queries, with their SQL built once, for the pages that every participant loads.

Building such a query costs the ORM several times what running it costs the database. These do
what `filter(**equal)` and `bulk_create` would, and send no signals. All else uses the ORM.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import Any, TypeVar

import msgspec
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import JSONField, Model
from django.db.models.expressions import RawSQL

M = TypeVar("M", bound=Model)


def select(model: type[M], related: str = "", *, lock: bool = False, **equal: Any) -> list[M]:
    """`related` names a foreign key to fetch too. `lock` holds the rows, inside a transaction."""
    sql, names = _selection(model, related, lock, tuple(equal))
    database = connections[DEFAULT_DB_ALIAS]
    with database.cursor() as cursor:
        cursor.execute(sql, _compared(model, {name: equal[name] for name in names}, database))
        rows = cursor.fetchall()
    found = []
    for values in map(iter, rows):
        found.append(_instance(model, values, database))
        if related:
            key = _field(model, related)
            other = _instance(key.related_model, values, database)
            key.set_cached_value(found[-1], None if other.pk is None else other)
    return found


def first(model: type[M], related: str = "", **equal: Any) -> M | None:
    return next(iter(select(model, related, **equal)), None)


def update(model: type[Model], changes: Mapping[str, Any], **equal: Any) -> int:
    """Returns how many rows there were."""
    database = connections[DEFAULT_DB_ALIAS]
    values = [*_prepared(model, changes, database), *_compared(model, equal, database)]
    with database.cursor() as cursor:
        cursor.execute(_change(model, tuple(changes), tuple(equal)), values)
        return cursor.rowcount


def insert(model: type[Model], rows: Sequence[Mapping[str, Any]], *, if_new: bool = False) -> int:
    """A field that a row leaves out takes its default. Returns how many rows were stored."""
    if not rows:
        return 0
    database = connections[DEFAULT_DB_ALIAS]
    fields = [field for field in model._meta.concrete_fields if not field.auto_created]
    values = []
    for row in rows:
        given = {_field(model, name): value for name, value in row.items()}
        whole = (given[field] if field in given else field.get_default() for field in fields)
        values += [
            f.get_db_prep_save(value, database) for f, value in zip(fields, whole, strict=True)
        ]
    columns = ", ".join(_columns(model, [field.name for field in fields]))
    places = ", ".join([f"({', '.join(['%s'] * len(fields))})"] * len(rows))
    sql = f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES {places}'
    with database.cursor() as cursor:
        cursor.execute(f"{sql} ON CONFLICT DO NOTHING" if if_new else sql, values)
        return cursor.rowcount


@cache
def _selection(
    model: type[Model], related: str, lock: bool, names: tuple[str, ...]
) -> tuple[str, tuple[Any, ...]]:
    """The SQL, and the name of the field whose value each of its parameters takes."""
    if lock and related:
        raise ValueError("After waiting for a lock, PostgreSQL does not read the joined row again.")
    columns = [field.attname for field in model._meta.concrete_fields]
    if related:
        others = _field(model, related).related_model._meta.concrete_fields
        columns += [f"{related}__{field.name}" for field in others]
    rows = model._default_manager.filter(**{name: RawSQL("%s", [name]) for name in names})
    if lock:
        rows = rows.select_for_update(no_key=True)
    return rows.values_list(*columns).query.sql_with_params()


@cache
def _change(model: type[Model], changed: tuple[str, ...], equal: tuple[str, ...]) -> str:
    changes, tests = ([f"{c} = %s" for c in _columns(model, names)] for names in (changed, equal))
    return f'UPDATE "{model._meta.db_table}" SET {", ".join(changes)} WHERE {" AND ".join(tests)}'


def _field(model: type[Model], name: str) -> Any:
    return model._meta.get_field(name)


def _columns(model: type[Model], names: Sequence[str]) -> list[str]:
    return [f'"{_field(model, name).column}"' for name in names]


def _prepared(model: type[Model], values: Mapping[str, Any], database: Any) -> list[Any]:
    return [_field(model, name).get_db_prep_save(value, database) for name, value in values.items()]


def _compared(model: type[Model], values: Mapping[str, Any], database: Any) -> list[Any]:
    if None in values.values():
        raise ValueError("In SQL, nothing equals NULL. Use the ORM to look for None.")
    return _prepared(model, values, database)


def _instance(model: type[M], values: Iterator[Any], database: Any) -> M:
    """From the next of a row's values."""
    own = list(islice(values, len(model._meta.concrete_fields)))
    for place, field, convert in _converters(model):
        own[place] = convert(own[place], field.cached_col, database)
    return model.from_db(DEFAULT_DB_ALIAS, (), own)


@cache
def _converters(model: type[Model]) -> list[tuple[int, Any, Callable[..., Any]]]:
    database = connections[DEFAULT_DB_ALIAS]
    return [
        (place, field, _from_json if isinstance(field, JSONField) else convert)
        for place, field in enumerate(model._meta.concrete_fields)
        for convert in database.ops.get_db_converters(field.cached_col)
        + field.cached_col.get_db_converters(database)
    ]


def _from_json(text: str | None, *_context: Any) -> Any:
    """As Django's own converter, but several times faster."""
    return text and msgspec.json.decode(text)
