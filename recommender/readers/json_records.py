"""JSON and JSON Lines. Each record is told by its own fields, so sources can be mixed."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from recommender.messages import UserError
from recommender.messages import gettext as _
from recommender.readers import crossref, native, openalex, semantic_scholar
from recommender.readers.base import (
    MAX_RECORD_BYTES,
    MEGABYTE,
    Entry,
    RefusedError,
    Source,
    attempt,
)
from recommender.readers.fulltext import s2orc
from recommender.records import Paper

_SOURCES = (openalex, semantic_scholar, s2orc, crossref)
_ENVELOPES = ("results", "data", "message", "items")


def recognises(source: Source) -> bool:
    return source.is_streamed or bool(
        re.search(r'\A\[\s*[{n\]]|^\s*\{\s*"', source.head, re.MULTILINE)
    )


def read(source: Source) -> Iterator[Entry]:
    # JSON Lines has a whole object on each line. Any other JSON is one value.
    if (
        source.is_streamed
        or len(re.findall(r"^\{.*\}[ \t]*$|^\{.*\Z", source.head, re.MULTILINE)) > 0
    ):
        values = (
            (where, _parsed(line, MAX_RECORD_BYTES if source.is_streamed else None))
            for where, line in source.lines()
        )
    else:
        whole = _parsed(source.text.encode())
        if isinstance(whole, UserError):
            raise RefusedError(f"{source.name}: {whole}")
        values = (pair for pair in [(source.name, whole)])
    for where, value in values:
        yield from _entries(where, value)


def _parsed(text: bytes, limit: int | None = None) -> Any:
    if limit and len(text) > limit:
        return UserError(_("The record is over %(size)d MB.") % {"size": limit // MEGABYTE})
    try:
        return msgspec.json.decode(text)
    except (ValueError, RecursionError) as error:
        return UserError(_("This is not valid JSON: %(why)s.") % {"why": error})


def _entries(where: str, value: Any) -> Iterator[Entry]:
    while isinstance(value, dict) and "title" not in value:
        inner = next((key for key in _ENVELOPES if isinstance(value.get(key), dict | list)), None)
        if inner is None:
            break
        value = value[inner]
    if not isinstance(value, list):
        yield where, attempt(_paper, value)
        return
    for number, record in enumerate(value, 1):
        if record is not None:  # Semantic Scholar's answer for a paper that it does not know.
            place = _("%(where)s, record %(number)d") % {"where": where, "number": number}
            yield place, attempt(_paper, record)


def _paper(record: Any) -> Paper:
    if isinstance(record, UserError):
        raise record
    if not isinstance(record, dict):
        raise UserError(_("This is not a JSON object."))
    return next((source.read for source in _SOURCES if source.recognises(record)), native.read)(
        record
    )


def _is_in_lines(source: Source) -> bool:
    return not source.head.startswith("[") and bool(
        re.search(r"^\{.*\}[ \t]*$", source.text, re.MULTILINE)
    )
