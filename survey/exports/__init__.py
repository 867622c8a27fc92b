"""A study's answers as files."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from recommender.messages import UserError
from survey.exports import plain
from survey.exports.selection import Selection
from survey.exports.tables import TABLES

CONTENT_TYPES = {"csv": "text/csv; charset=utf-8", "json": "application/json"}


def chunks(selection: Selection, extension: str, table: str = "ratings") -> Iterator[bytes]:
    """The file, a piece at a time."""
    if extension not in CONTENT_TYPES:
        raise UserError(
            _("“%(extension)s” is not a format. End the name with one of: %(extensions)s.")
            % {"extension": extension, "extensions": ", ".join(CONTENT_TYPES)}
        )
    if extension == "json":
        return plain.as_json(selection)
    return plain.as_csv(TABLES[table](selection))
