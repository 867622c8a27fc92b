"""From the paths that a user gives to the files inside them."""

import bz2
import gzip
import lzma
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from recommender.messages import UserError
from recommender.messages import gettext as _
from recommender.readers.base import Source

_COMPRESSIONS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    b"BZh": bz2.open,
}


@contextmanager
def single_source(path: Path) -> Iterator[Source]:
    """One plain file, for readers of tables that are not libraries."""
    with path.open("rb") as file:
        yield Source(path.name, file)


def files_in(paths: Sequence[Path]) -> list[Path]:
    files = []
    for path in paths:
        if not path.exists():
            raise UserError(_("There is no file or folder “%(path)s”.") % {"path": path})
        files += sorted(filter(Path.is_file, path.rglob("[!.]*"))) if path.is_dir() else [path]
    return files


def sources_in(path: Path) -> Iterator[Source]:
    with path.open("rb") as file:
        magic = file.peek(8)
        unpack = next((open_ for m, open_ in _COMPRESSIONS.items() if magic.startswith(m)), None)
        yield Source(path.name, unpack(file) if unpack else file)
