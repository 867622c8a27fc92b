"""Index folders by digest: kept in Django's file storage, and read from a local copy."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

from recommender.engine.index import Index, open_folder


def _name(digest: str) -> str:
    return f"indexes/{digest}"


def _local(digest: str) -> Path:
    return settings.LOCAL_FILES / _name(digest)


@contextmanager
def folder_aside() -> Iterator[Path]:
    """An empty folder on the same disk as the indexes, so that publishing it is one rename."""
    scratch = settings.DATA_DIR / "scratch"
    scratch.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=scratch) as parent:
        folder = Path(parent) / "index"
        folder.mkdir()
        yield folder


def publish(folder: Path, digest: str) -> None:
    _move_into_place(folder, digest)
    for path in _local(digest).iterdir():
        name = f"{_name(digest)}/{path.name}"
        if default_storage.exists(name) and default_storage.size(name) == path.stat().st_size:
            continue
        default_storage.delete(name)
        with path.open("rb") as file:
            default_storage.save(name, File(file))


def open_index(digest: str) -> Index:
    if not _local(digest).exists():
        with folder_aside() as folder:
            for name in default_storage.listdir(_name(digest))[1]:
                stored = default_storage.open(f"{_name(digest)}/{name}")
                with stored, (folder / name).open("wb") as copy:
                    shutil.copyfileobj(stored, copy)
            _move_into_place(folder, digest)
    return open_folder(_local(digest))


def discard(digest: str) -> None:
    open_folder.cache_clear()
    with folder_aside() as folder:
        # Renamed first, so that a half-deleted folder is never taken for an index.
        if _local(digest).exists():
            _local(digest).rename(folder / digest)
    if default_storage.exists(_name(digest)):
        for name in default_storage.listdir(_name(digest))[1]:
            default_storage.delete(f"{_name(digest)}/{name}")
        default_storage.delete(_name(digest))


def _move_into_place(folder: Path, digest: str) -> None:
    for path in folder.iterdir():
        with path.open("r+b") as file:
            os.fsync(file.fileno())
    _local(digest).parent.mkdir(parents=True, exist_ok=True)
    try:
        folder.rename(_local(digest))
    except OSError:
        # Another process was first. Its folder has the same digest, and so the same content.
        if not _local(digest).exists():
            raise
