"""XML full texts. The standard library's parser never fetches a DTD or an external entity."""

import html.entities
import re
from collections.abc import Iterator
from xml.etree.ElementTree import ParseError, XMLParser

from recommender.messages import gettext as _
from recommender.readers.base import Entry, RefusedError, Source, attempt
from recommender.readers.fulltext import jats, tei

_READERS = {"TEI": tei.read, "article": jats.read}
_COLLECTIONS = ("pmc-articleset", "teiCorpus")
# JATS names its characters in the DTD that is not read. They are HTML's.
_CHARACTERS = {name.removesuffix(";"): text for name, text in html.entities.html5.items()}


def recognises(source: Source) -> bool:
    return bool(re.match(rb"[\xef\xbb\xbf\xff\xfe\s\0]*<[?!A-Za-z\0]", source.start))


def read(source: Source) -> Iterator[Entry]:
    parser = XMLParser()
    parser.entity.update(_CHARACTERS)
    try:
        parser.feed(source.data.lstrip())
        root = parser.close()
    except (ParseError, ValueError, LookupError) as error:
        raise RefusedError(
            _("%(name)s is not well-formed XML: %(why)s.") % {"name": source.name, "why": error}
        ) from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    documents = [e for e in (root if root.tag in _COLLECTIONS else [root]) if e.tag in _READERS]
    if not documents:
        raise RefusedError(
            _("%(name)s is XML, but neither GROBID’s TEI nor JATS.") % {"name": source.name}
        )
    for document in documents:
        yield source.name, attempt(_READERS[document.tag], document, source)
