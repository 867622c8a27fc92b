"""Pydantic's findings as sentences in the reader's language."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from recommender.messages import gettext as _
from recommender.messages import gettext_noop

if TYPE_CHECKING:
    from pydantic import ValidationError

Place = tuple[str | int, ...]

_SENTENCES = {
    "missing": gettext_noop("This is required."),
    "extra_forbidden": gettext_noop("There is no such setting."),
    "literal_error": gettext_noop("This must be one of: %(expected)s."),
    "greater_than": gettext_noop("This must be more than %(gt)s."),
    "greater_than_equal": gettext_noop("This must be at least %(ge)s."),
    "less_than_equal": gettext_noop("This must be at most %(le)s."),
    "too_short": gettext_noop("Too few: at least %(min_length)s needed."),
    "too_long": gettext_noop("Too many: at most %(max_length)s allowed."),
    "string_too_short": gettext_noop("This is required."),
    "string_too_long": gettext_noop("This may have at most %(max_length)s characters."),
    "string_pattern_mismatch": gettext_noop(
        "Use only plain letters and digits, in a short word such as my_code (%(pattern)s)."
    ),
}
_WRONG_TYPES = {
    "int": gettext_noop("This must be a whole number."),
    "float": gettext_noop("This must be a number."),
    "bool": gettext_noop("This must be true or false."),
    "string": gettext_noop("This must be text."),
    "list": gettext_noop("This must be a list."),
    "dict": gettext_noop("This must be a table of names and values."),
    "model": gettext_noop("This must be a table of names and values."),
    "date": gettext_noop("This must be a date, written as 2030-12-31."),
}


class Invalid(ValueError):  # noqa: N818
    """Raised in a validator to blame a place below the value that is being validated."""

    def __init__(self, message: str, *place: str | int) -> None:
        super().__init__(message)
        self.place = place


def problems(error: "ValidationError") -> Iterator[tuple[Place, str]]:
    for finding in error.errors():
        kind, context = finding["type"], dict(finding.get("ctx", {}))
        if cause := context.get("error") if kind == "value_error" else None:
            yield (*finding["loc"], *getattr(cause, "place", ())), str(cause)
            continue
        if "expected" in context:
            context["expected"] = context["expected"].replace(" or ", ", ")
        sentence = _SENTENCES.get(kind) or _WRONG_TYPES.get(kind.partition("_")[0])
        yield finding["loc"], _(sentence) % context if sentence else _("This is not a valid value.")


def explain(error: "ValidationError") -> str:
    """All problems in one line. Entries of lists are counted from one, as people do."""
    return " ".join(
        ".".join(str(part + 1 if isinstance(part, int) else part) for part in place) + f": {text}"
        if place
        else text
        for place, text in problems(error)
    )
