"""Files of tagged lines, which RIS, MEDLINE and Web of Science all are.

Their libraries give no line numbers, and rispy drops records after odd line ends.
"""

import re
from collections.abc import Iterator

from recommender.readers.base import Source

_BETWEEN_RECORDS = ("ER", "EF", "FN", "VR")


class Record(dict[str, list[str]]):
    """Each tag's values. A value that runs over several lines keeps its line breaks."""

    def first(self, *tags: str) -> str:
        return next((value for tag in tags for value in self.get(tag, ()) if value.strip()), "")

    def every(self, *tags: str) -> list[str]:
        return next((self[tag] for tag in tags if tag in self), [])


def records(source: Source, line_pattern: str, opening: str) -> Iterator[tuple[str, Record]]:
    """A record ends at the next `opening` tag or at "ER", so one missing tag loses nothing."""
    tagged = re.compile(line_pattern)
    where, record, values = "", Record(), [""]
    for number, line in enumerate(source.text.split("\n"), 1):
        if found := tagged.fullmatch(line.lstrip("\ufeff")):
            if found[1] == opening or ("ER" in record and found[1] not in _BETWEEN_RECORDS):
                if where:
                    yield where, record
                where, record = source.at(number), Record()
            values = record.setdefault(found[1], [])
            values.append(found[2] or "")
        elif line.strip():
            values[-1] += "\n" + line.strip()
    if where:
        yield where, record
