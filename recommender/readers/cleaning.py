"""From a source's raw fields to a tidy record. Every reader ends here."""

import hashlib
import re
from collections.abc import Iterable
from typing import Any

from recommender.messages import UserError
from recommender.messages import gettext as _
from recommender.records import Paper, Reference
from recommender.spelling import as_doi, surnames, title_key

MAX_ID_LENGTH = 500
MAX_TITLE_LENGTH = 5_000
MAX_ABSTRACT_LENGTH = 100_000
MAX_REFERENCES = 20_000

_CONTROL = re.compile("[\x00-\x08\x0e-\x1b\x7f\ufeff\ud800-\udfff]")
_YEAR = re.compile(r"(?<!\d)(1[0-9]|2[01])\d\d(?!\d)")


def tidy(text: Any) -> str:
    if not text:
        return ""
    text = str(text)
    if text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join(_CONTROL.sub("", text).split())


def year_in(date: Any) -> int | None:
    """The year of a date in any spelling that gives it four digits."""
    found = _YEAR.search(str(date)) if date else None
    return int(found[0]) if found else None


def make_paper(
    *,
    id: Any = "",
    doi: Any = "",
    title: Any = "",
    abstract: Any = "",
    year: Any = None,
    authors: Iterable[Any] = (),
    venue: Any = "",
    url: Any = "",
    aliases: Iterable[Any] = (),
    references: Iterable[str | Reference | None] = (),
    **rest: Any,
) -> Paper:
    """A paper with no id takes its DOI, or a name made from its title, year and authors."""
    paper = Paper(
        id=tidy(id),
        doi=as_doi(tidy(doi)) or as_doi(tidy(id)),
        title=tidy(title),
        abstract=tidy(abstract),
        year=year_in(year),
        authors=_names(authors),
        venue=tidy(venue),
        url=tidy(url),
        aliases=_names(aliases),
        references=tuple(dict.fromkeys(filter(None, references))),
        **rest,
    )
    if not paper.title:
        raise UserError(_("The record has no title."))
    paper.id = paper.id or paper.doi or _name_for(paper)
    _check_sizes(paper)
    return paper


def make_reference(
    *,
    id: Any = "",
    doi: Any = "",
    title: Any = "",
    year: Any = None,
    authors: Iterable[Any] = (),
    venue: Any = "",
    **rest: Any,
) -> Reference:
    key = tidy(id)[:MAX_ID_LENGTH]
    return Reference(
        id=key,
        doi=as_doi(tidy(doi)) or as_doi(key),
        title=tidy(title)[:MAX_TITLE_LENGTH],
        year=year_in(year),
        authors=_names(authors),
        venue=tidy(venue),
        **rest,
    )


def _names(names: Iterable[Any]) -> tuple[str, ...]:
    return tuple(filter(None, map(tidy, names))) if names else ()


def _name_for(paper: Paper) -> str:
    description = f"{title_key(paper.title)} {paper.year} {sorted(surnames(paper.authors))}"
    return "paper-" + hashlib.sha256(description.encode()).hexdigest()[:12]


def _check_sizes(paper: Paper) -> None:
    for field, limit in (
        ("id", MAX_ID_LENGTH),
        ("title", MAX_TITLE_LENGTH),
        ("abstract", MAX_ABSTRACT_LENGTH),
        ("references", MAX_REFERENCES),
    ):
        if len(getattr(paper, field)) > limit:
            raise UserError(
                _("“%(field)s” is longer than its limit of %(limit)d.")
                % {"field": field, "limit": limit}
            )
