"""Reading files into a collection, with an account of all that was left out."""

import lzma
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from recommender import readers
from recommender.merging.collection import Collection
from recommender.merging.pruning import Pruned, pruned
from recommender.messages import UserError
from recommender.messages import gettext as _
from recommender.progress import Progress
from recommender.readers.base import Source
from recommender.readers.files import files_in, sources_in
from recommender.records import Paper, Reference, Remark
from recommender.spelling import as_doi


@dataclass
class Account:
    records: int = 0  # all that were read, the skipped ones too
    skipped: list[Remark] = field(default_factory=list)
    notes: list[Remark] = field(default_factory=list)  # on records that did go in
    pruned: Pruned | None = None


def merge_files(
    stored: Iterable[bytes], paths: Sequence[Path], *, prune: bool, progress: Progress
) -> tuple[Collection, Account]:
    collection, account = Collection(stored), Account()
    for path in files_in(paths):
        try:
            for source in sources_in(path):
                _read_source(source, collection, account, progress)
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            raise UserError(
                _("%(name)s cannot be read to its end (%(why)s). Nothing was imported.")
                % {"name": path, "why": error}
            ) from None
    if account.records == len(account.skipped):
        reasons = [f"{remark.where}: {remark.why}" for remark in account.skipped[:3]]
        raise UserError(" ".join([_("No paper could be read."), *reasons]))
    if prune:
        collection, account.pruned = pruned(collection, progress)
    return collection, account


def _read_source(
    source: Source, collection: Collection, account: Account, progress: Progress
) -> None:
    collection.begin_file()
    for where, paper in readers.read(source):
        if account.records % 500 == 0:
            progress(_("Reading records"), account.records, 0)
        account.records += 1
        try:
            if isinstance(paper, UserError):
                raise paper
            notes = _drop_empty_references(paper)
            collection.add(paper, where)
            account.notes += [Remark(where, note) for note in notes]
        except UserError as problem:
            account.skipped.append(Remark(where, str(problem)))


def _drop_empty_references(paper: Paper) -> list[str]:
    """Take out references to the paper itself, and those that name nothing. Says what went."""
    notes = []
    own = {paper.id, paper.doi} - {""}
    others = [r for r in paper.references if own.isdisjoint(_keys(r))]
    if len(others) < len(paper.references):
        notes.append(_("“%(id)s” cites itself. That reference was left out.") % {"id": paper.id})
    paper.references = tuple(r for r in others if isinstance(r, str) or r.names_a_work)
    if blank := len(others) - len(paper.references):
        notes.append(_("References left out as they name no work: %(count)d.") % {"count": blank})
    return notes


def _keys(reference: str | Reference) -> tuple[str, str]:
    if isinstance(reference, str):
        return reference, as_doi(reference)
    return reference.id, reference.doi
