"""Files of JSON records."""

from collections.abc import Iterator

import msgspec

from recommender.messages import UserError
from recommender.messages import gettext as _
from recommender.readers import native
from recommender.readers.base import MAX_RECORD_BYTES, MEGABYTE, Entry, Source, attempt
from recommender.records import Paper


def recognises(source: Source) -> bool:
    return any(line.lstrip().startswith("{") for line in source.head.splitlines())


def read(source: Source) -> Iterator[Entry]:
    for where, line in source.lines():
        yield where, attempt(_read_line, line)


def _read_line(line: bytes) -> Paper:
    if len(line) > MAX_RECORD_BYTES:
        raise UserError(
            _("The record is over %(size)d MB.") % {"size": MAX_RECORD_BYTES // MEGABYTE}
        )
    try:
        record = msgspec.json.decode(line)
    except (ValueError, RecursionError) as error:
        raise UserError(_("This is not valid JSON: %(why)s.") % {"why": error}) from None
    if not isinstance(record, dict):
        raise UserError(_("This is not a JSON object."))
    return native.read(record)
