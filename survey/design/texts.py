"""The building blocks of the schema."""

from collections.abc import Hashable, Iterable
from typing import Annotated, Literal

from django.utils.translation import get_language
from django.utils.translation import gettext as _
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from recommender.validation import Invalid

Language = Literal["en", "pt-br"]


def _plain(text: str) -> str:
    text = text.replace("\r\n", "\n").strip()
    if not all(character.isprintable() or character in "\n\t\xa0" for character in text):
        raise Invalid(_("This holds a control character."))
    return text


def _written(texts: dict[Language, str]) -> dict[Language, str]:
    texts = {language: text for language, text in texts.items() if text}
    if not texts:
        raise Invalid(_("This is required."))
    return texts


Line = Annotated[str, Field(max_length=500), AfterValidator(_plain)]
Paragraphs = Annotated[str, Field(max_length=20_000), AfterValidator(_plain)]
Text = Annotated[dict[Language, Line], AfterValidator(_written)]
LongText = Annotated[dict[Language, Paragraphs], AfterValidator(_written)]


class Part(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        defer_build=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
    )


def in_language(texts: dict[Language, str], language: str = "") -> str:
    """The text in this language, by default the active one. Only a draft can lack it."""
    return texts.get(language or get_language()) or next(iter(texts.values()))  # type: ignore[call-overload]


def require_distinct(values: Iterable[Hashable], where: str, field: str | None = None) -> None:
    seen = set()
    for position, value in enumerate(values):
        if value in seen:
            place = (where, position, field) if field else (where,)
            raise Invalid(_("“%(value)s” is used twice.") % {"value": value}, *place)
        seen.add(value)
