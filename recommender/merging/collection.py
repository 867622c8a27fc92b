"""The papers of a library while files are merged into it."""

import re
from collections.abc import Iterable

from rapidfuzz.fuzz import token_set_ratio

from recommender.merging.titles import Titles
from recommender.messages import UserError
from recommender.messages import gettext as _
from recommender.records import Paper, Work, decode_paper, encode
from recommender.spelling import fold

_SCHEME = re.compile(r"\D*")
_SAME_PAPER_SIMILARITY = 70


class Collection:
    """Papers are kept encoded: as objects, a million of them would fill the memory."""

    def __init__(self, stored: Iterable[bytes] = ()) -> None:
        self.papers: list[bytes] = []
        self.numbers: dict[str, int] = {}  # by id and by DOI
        self.dois: list[str] = []
        self.titles = Titles()
        self.touched: set[int] = set()  # added or merged into, as against merely stored
        self._in_this_file: dict[int, str] = {}
        for record in stored:
            self._store(len(self.papers), decode_paper(record))

    def begin_file(self) -> None:
        self._in_this_file = {}

    def add(self, paper: Paper, where: str) -> None:
        """Add the paper, or merge it with its twin. Raises if its id is another paper's."""
        number = self._same_id(paper)
        corrects = number is not None
        if number is None:
            number = self._twin(paper)
        if number is None:
            number = len(self.papers)
        else:
            paper = _merged(self[number], paper, corrects=corrects)
        self._store(number, paper)
        self.touched.add(number)
        self._in_this_file.setdefault(number, where)

    def __getitem__(self, number: int) -> Paper:
        return decode_paper(self.papers[number])

    def _store(self, number: int, paper: Paper) -> None:
        self.papers[number : number + 1] = [encode(paper)]
        self.dois[number : number + 1] = [paper.doi]
        self.numbers[paper.id] = number
        for key in filter(None, (paper.doi, *paper.aliases)):
            self.numbers.setdefault(key, number)
        self.titles.add(number, paper)

    def _same_id(self, paper: Paper) -> int | None:
        number = self.numbers.get(paper.id)
        if number is None:
            return None
        stored = self[number]
        if paper.id not in (stored.id, *stored.aliases):
            return None
        if number in self._in_this_file:
            raise UserError(
                _("The id “%(id)s” was already used at %(where)s.")
                % {"id": paper.id, "where": self._in_this_file[number]}
            )
        if not _could_be_one(stored, paper):
            raise UserError(
                _("The id “%(id)s” already belongs to another paper, “%(title)s”.")
                % {"id": paper.id, "title": stored.title}
            )
        return number

    def _twin(self, paper: Paper) -> int | None:
        """The one stored paper that another source described under another id."""
        keys = (paper.doi, *paper.aliases)
        by_key = {self.numbers[key] for key in keys if key in self.numbers}
        twins = [
            number
            for number in by_key or self.titles.matches(paper)
            if compatible(self.dois[number], paper.doi) and not self._told_apart(number, paper)
        ]
        return twins[0] if len(twins) == 1 else None

    def _told_apart(self, number: int, paper: Paper) -> bool:
        """Whether one source gave the two different ids: one file, or one scheme of ids."""
        stored = self[number]
        schemes = {_scheme(key) for key in (stored.id, *stored.aliases) if key != stored.doi}
        if paper.id == paper.doi or not schemes:
            return False
        return number in self._in_this_file or _scheme(paper.id) in schemes


def compatible(doi: str, other: str) -> bool:
    """Two different DOIs are never one work."""
    return not doi or not other or doi == other


def _scheme(key: str) -> str:
    """What stands before the first digit: `W`, `WOS:`, `hep-th/`."""
    return _SCHEME.findall(key)[0]


def _could_be_one(stored: Paper, paper: Paper) -> bool:
    if stored.doi and paper.doi:
        return stored.doi == paper.doi
    return token_set_ratio(fold(stored.title), fold(paper.title)) >= _SAME_PAPER_SIMILARITY


def _merged(stored: Paper, paper: Paper, *, corrects: bool) -> Paper:
    """A record with the stored paper's own id corrects it; any other only fills its gaps."""
    first, second = (paper, stored) if corrects and paper.id == stored.id else (stored, paper)
    fields = {
        name: getattr(first, name) or getattr(second, name) for name in Work.__struct_fields__
    }
    aliases = dict.fromkeys((*stored.aliases, paper.id, *paper.aliases))
    return Paper(
        **fields,
        aliases=tuple(alias for alias in aliases if alias != stored.id),
        references=tuple(dict.fromkeys((*stored.references, *paper.references))),
    )
