"""What a reader is given, and what it gives back."""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import IO, Any

import charset_normalizer

from recommender.messages import UserError
from recommender.messages import gettext as _
from recommender.records import Paper

MEGABYTE = 2**20
MAX_RECORD_BYTES = 16 * MEGABYTE
# Smaller files are read whole, in any usual encoding. Larger ones are streamed, as UTF-8.
WHOLE_FILE_BYTES = 256 * MEGABYTE
_HEAD_BYTES = 65_536

Entry = tuple[str, Paper | UserError]
"""A record's place in its file, and the paper or the reason why it cannot be one."""


class RefusedError(UserError):
    """A whole file that cannot be read."""


def decode(data: bytes, name: str) -> str:
    """The text of a file, with every kind of line end as a line feed."""
    found = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1, preemptive_behaviour=False
    ).best()
    if found is None:
        raise RefusedError(
            _("%(name)s is not text in UTF-8, UTF-16 or Windows-1252.") % {"name": name}
        )
    return io.StringIO(str(found), newline=None).read()


@dataclass
class Source:
    """One open file. It can be read once."""

    name: str
    stream: IO[bytes]

    @cached_property
    def _start(self) -> bytes:
        return self.stream.read(WHOLE_FILE_BYTES)

    @property
    def is_large(self) -> bool:
        return len(self._start) == WHOLE_FILE_BYTES

    @property
    def data(self) -> bytes:
        if self.is_large:
            raise RefusedError(
                _("%(name)s is over %(size)d MB, the limit for its format. Split it into parts.")
                % {"name": self.name, "size": WHOLE_FILE_BYTES // MEGABYTE}
            )
        return self._start

    @cached_property
    def text(self) -> str:
        return decode(self.data, self.name)

    @cached_property
    def head(self) -> str:
        """Enough of the text to tell its format by."""
        if self.is_large:
            return self._start[:_HEAD_BYTES].decode("utf-8-sig", "replace").lstrip()
        return self.text[:_HEAD_BYTES].lstrip()

    def lines(self) -> Iterator[tuple[str, bytes]]:
        """Each line that is not blank, in UTF-8, with its place."""
        if self.is_large:
            start = io.BytesIO(self._start.removeprefix(b"\xef\xbb\xbf") + self._next_line())
            lines: Iterator[bytes] = chain(start, iter(self._next_line, b""))
        else:
            lines = io.BytesIO(self.text.encode())
        return ((self.at(n), line) for n, line in enumerate(lines, 1) if not line.isspace())

    def _next_line(self) -> bytes:
        return self.stream.readline(MAX_RECORD_BYTES + 1)

    def at(self, line: int) -> str:
        return _("%(name)s, line %(line)d") % {"name": self.name, "line": line}


def attempt(read: Callable[..., Paper], *record: Any) -> Paper | UserError:
    """One bad record is skipped; it does not stop its file."""
    try:
        return read(*record)
    except UserError as problem:
        return problem
