"""One module for each format: bytes in, records out, no Django."""

from collections.abc import Iterator

from recommender.messages import gettext as _
from recommender.readers import json_records
from recommender.readers.base import Entry, RefusedError, Source


def read(source: Source) -> Iterator[Entry]:
    if not json_records.recognises(source):
        raise RefusedError(_("%(name)s is not a bibliography.") % {"name": source.name})
    return json_records.read(source)
