"""Questions are data: a stable code, a type, and a text in each language."""

from typing import Annotated, Literal, Self

from django.utils.translation import get_language
from django.utils.translation import gettext as _
from pydantic import Field, model_validator

from recommender.validation import Invalid
from survey.countries import country_names
from survey.design.texts import Part, Text, in_language, require_distinct

QuestionType = Literal["scale", "one_of", "any_of", "yes_no", "number", "text", "country"]
Answer = int | float | str | list[str]

MAX_NUMBER = 10**9
# Codes become column names beside these.
_RESERVED = frozenset(
    {"participant", "status", "language", "arm", "paper", "source", "started", "finished"}
    | {"excluded", "seconds", "consent", "simulated", "recommended", "rank", "position"}
    | {"round", "question", "answer"}
)


class Option(Part):
    code: Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_]{0,23}$")]
    text: Text
    exclusive: bool = False  # cannot be ticked with another, like "cannot say"
    unfamiliar: bool = False  # means that the paper was new to the participant
    publish_as: str = ""  # the option that stands for this one in the replication bundle


class Question(Part):
    code: Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,23}$")]
    page: Literal["rate", "about"] = "rate"
    type: QuestionType
    text: Text
    options: list[Option] = Field([], max_length=50)
    required: bool = True
    personal: bool = False  # may always be left blank, and is never published
    minimum: int | None = Field(None, ge=-MAX_NUMBER, le=MAX_NUMBER)
    maximum: int | None = Field(None, ge=-MAX_NUMBER, le=MAX_NUMBER)

    @property
    def label(self) -> str:
        return in_language(self.text)

    @property
    def must_be_answered(self) -> bool:
        return self.required and not self.personal

    @property
    def is_publishable(self) -> bool:
        return not self.personal and self.type not in ("text", "country")

    @property
    def is_measurable(self) -> bool:
        """Whether its answers have a mean."""
        return self.type in ("scale", "yes_no", "number")

    def choices(self) -> dict[str, str]:
        """Labels by code, in the active language. Empty for a number or a text."""
        if self.type == "yes_no":
            return {"yes": _("Yes"), "no": _("No")}
        if self.type == "country":
            return country_names()
        language = get_language()
        return {option.code: in_language(option.text, language) for option in self.options}

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.code in _RESERVED:
            raise Invalid(_("Exports use this name for a column of their own."), "code")
        if self.type not in ("scale", "one_of", "any_of"):
            if self.options:
                raise Invalid(_("This type of question has no options."), "options")
        elif len(self.options) < (3 if self.type == "scale" else 2):
            raise Invalid(_("A scale needs three options or more, and a choice two."), "options")
        if self.minimum is not None and self.maximum is not None and self.minimum > self.maximum:
            raise Invalid(_("The maximum is below the minimum."), "maximum")
        self._check_options()
        return self

    def _check_options(self) -> None:
        codes = [option.code for option in self.options]
        require_distinct(codes, "options", "code")
        if self.type == "scale" and codes != [str(n + 1) for n in range(len(codes))]:
            raise Invalid(_("The codes of a scale are 1, 2, 3 and so on, in order."), "options")
        published = [option.code for option in self.options if not option.publish_as]
        for position, option in enumerate(self.options):
            if option.publish_as and (option.publish_as not in published or self.type == "scale"):
                message = _("This must name another option that is published, and not on a scale.")
                raise Invalid(message, "options", position, "publish_as")
