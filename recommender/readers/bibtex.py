"""BibTeX and BibLaTeX, from reference managers, Scopus and Web of Science."""

import logging
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from recommender.messages import UserError
from recommender.messages import gettext as _
from recommender.readers.base import Entry, Source, attempt
from recommender.readers.cleaning import make_paper, pubmed_id, scopus_id, tidy
from recommender.readers.printed import entry, reference_list
from recommender.records import Paper

# The converter drops these, together with their words.
_STYLE = re.compile(
    r"\\(?:text(?:tt|sf|up|md|normal|su(?:per|b)script)|[mhf]box|mkbib\w+|url|NoCaseChange)(?=\{)"
)
_LOGO = re.compile(r"\\((?:La|Bib)?TeX)\b")
_AND_OUTSIDE_BRACES = re.compile(r"\s+and\s+(?![^{}]*\})", re.IGNORECASE)


def recognises(source: Source) -> bool:
    return bool(re.search(r"^\s*@[A-Za-z]+\s*[{(]", source.head, re.MULTILINE))


def read(source: Source) -> Iterator[Entry]:
    import bibtexparser
    from bibtexparser import middlewares, model

    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)  # Its findings are reported below.
    library, unwrap = (
        bibtexparser.parse_string(source.text),
        middlewares.RemoveEnclosingMiddleware(),
    )
    for block in library.blocks:
        where = source.at((block.start_line or 0) + 1)
        if isinstance(block, model.Entry):
            yield where, attempt(_paper, block)
        elif isinstance(block, model.ParsingFailedBlock):
            # A repeated key or field fails an entry, but leaves it whole, with its braces on.
            if isinstance(whole := block.ignore_error_block, model.Entry):
                yield where, attempt(_paper, unwrap.transform_entry(whole, library))
            elif whole is None:
                yield where, UserError(_("The entry is broken: check its braces and commas."))


def _paper(block: Any) -> Paper:
    raw = {field.key.lower(): str(field.value) for field in block.fields}

    def first(*names: str) -> str:
        return _plain(next(filter(None, map(raw.get, names)), ""))

    def verbatim(name: str) -> str:
        return re.sub(r'[{}\\"]', "", raw.get(name, ""))

    names = _AND_OUTSIDE_BRACES.split(raw.get("author") or raw.get("editor", ""))
    cited = (
        _plain(line).removesuffix(".") for line in raw.get("cited-references", "").splitlines()
    )
    return make_paper(
        id=verbatim("unique-id") or scopus_id(verbatim("url")),
        aliases=[pubmed_id(first("pmid", "pubmed_id"))],
        doi=verbatim("doi"),
        title=first("title"),
        abstract=first("abstract"),
        year=first("year", "date"),
        authors=[_plain(name) for name in names if name != "others"],
        venue=first("journal", "journaltitle", "booktitle"),
        url=verbatim("url"),
        volume=first("volume"),
        page=first("pages"),
        references=[*map(entry, filter(None, cited)), *reference_list(first("references"))],
    )


def _plain(latex: str) -> str:
    latex = re.sub(r"(?<![\\/])~", " ", latex)
    if "\\" not in latex:
        return tidy(latex.replace("{", "").replace("}", ""))
    latex = _LOGO.sub(r"\1", _STYLE.sub("", latex))
    # Exports leave these unescaped, and to LaTeX a bare % hides the rest of the line.
    bare = r"(?<!\\)[%&#]" if latex.count("$") % 2 == 0 else r"(?<!\\)[%&#$]"
    return tidy(_converter().latex_to_text(re.sub(bare, r"\\\g<0>", latex)))


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    logging.getLogger("pylatexenc").setLevel(logging.CRITICAL)
    return LatexNodes2Text()
