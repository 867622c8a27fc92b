"""Collects every message of the source into the catalogues: `make messages`."""

import io
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.pofile import read_po, write_po
from django.utils.translation.template import templatize

ROOT = Path(__file__).resolve().parent.parent
_KEYWORDS = DEFAULT_KEYWORDS | {
    "gettext_noop": None,
    "gettext_lazy": None,
    "ngettext_lazy": (1, 2),
}


def messages_in_source() -> Catalog:
    catalogue = Catalog()
    for code in _python_code():
        for _, message, _, context in extract("python", io.BytesIO(code.encode()), _KEYWORDS):
            catalogue.add(message, context=context)
    return catalogue


def _python_code() -> Iterator[str]:
    for package in ("techlens", "survey", "recommender"):
        yield from (path.read_text("utf-8") for path in sorted((ROOT / package).rglob("*.py")))
    for path in sorted(filter(Path.is_file, (ROOT / "templates").rglob("*"))):
        yield "\n".join(map(str.strip, templatize(path.read_text("utf-8")).splitlines()))


def update_catalogues() -> None:
    template = messages_in_source()
    for path in ROOT.glob("locale/*/LC_MESSAGES/django.po"):
        catalogue = read_po(io.BytesIO(path.read_bytes()))
        catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
        with path.open("wb") as file:
            write_po(file, catalogue, width=100, ignore_obsolete=True, sort_output=True)


if __name__ == "__main__":
    update_catalogues()
