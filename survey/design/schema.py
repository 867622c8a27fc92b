"""The schema of a study."""

from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from django.utils.translation import gettext as _
from pydantic import Field, ValidationError, ValidationInfo, model_validator

from recommender.engine.algorithms import Algorithm, algorithm_class, all_algorithms, make_algorithm
from recommender.messages import UserError
from recommender.validation import Invalid, problems
from survey.design.questions import Question
from survey.design.texts import Language, Line, LongText, Part, Text, require_distinct

_STORED = "stored"
# Opening a study freezes every setting but these.
CHANGEABLE_WHEN_OPEN = frozenset(
    {
        "title",
        "consent",
        "contact",
        "minutes",
        "quota",
        "closes_on",
        "prolific_code",
        "invitation_only",
    }
)


class Arm(Part):
    label: Annotated[Line, Field(min_length=1, max_length=60)]
    algorithm: Line
    parameters: dict[str, Any] = {}
    weight: float = Field(1, gt=0, le=1000)

    @property
    def recommender(self) -> Algorithm:
        return make_algorithm(self.algorithm, self.parameters)

    @property
    def recipe(self) -> dict[str, Any]:
        try:
            return self.recommender.recipe
        except UserError:
            return {"name": self.algorithm, "parameters": self.parameters}

    @model_validator(mode="after")
    def _is_runnable(self, info: ValidationInfo) -> Self:
        if info.context == _STORED:  # Its answers must stay readable when a plug-in has gone.
            return self
        try:
            algorithm = algorithm_class(self.algorithm).model_validate(self.parameters)
        except UserError as error:
            raise Invalid(str(error), "algorithm") from None
        except ValidationError as error:
            place, message = next(problems(error))
            raise Invalid(message, "parameters", *place) from None
        if self.label != self.algorithm and self.label in all_algorithms():
            raise Invalid(
                _("This is another algorithm’s name, which would mislead in the results."), "label"
            )
        self.parameters.update(algorithm.model_dump(mode="json", exclude_unset=True))
        return self


class Design(Part):
    format: Literal[1] = 1
    title: Text
    consent: LongText
    contact: Line = ""
    minutes: int = Field(10, ge=1, le=600)
    languages: list[Language] = Field(["en", "pt-br"], min_length=1)
    papers: Literal["search", "pool", "assigned"] = "search"
    comparison: Literal["between", "within"] = "between"
    recommendations: int = Field(5, ge=1, le=20)
    pool: list[Line] = Field([], max_length=100)
    pool_size: int = Field(12, ge=1, le=100)
    pool_search: Line = ""
    primary: str = ""
    quota: int | None = Field(None, ge=1, le=10_000_000)
    closes_on: date | None = Field(None, le=date(2999, 12, 31))
    abandon_after_minutes: int = Field(60, ge=1, le=100_000)
    prolific_code: Annotated[str, Field(pattern=r"^[A-Za-z0-9]{0,32}$")] = ""
    invitation_only: bool = False
    arms: list[Arm] = Field(min_length=1, max_length=20)
    questions: list[Question] = Field(min_length=1, max_length=50)

    @property
    def recommenders(self) -> list[Algorithm]:
        return [arm.recommender for arm in self.arms]

    @property
    def primary_question(self) -> Question:
        return next(q for q in self.questions if q.code == (self.primary or self.questions[0].code))

    @property
    def steps(self) -> list[str]:
        """The pages that follow consent."""
        picking = {"search": ["find", "choose"], "pool": ["choose"], "assigned": []}[self.papers]
        return [*picking, "rate", *(["about"] if self.questions_on("about") else []), "thanks"]

    def questions_on(self, page: str) -> list[Question]:
        return [question for question in self.questions if question.page == page]

    def missing_translations(self) -> Iterator[tuple[str, Language]]:
        """Each text that a participant would meet in the wrong language."""
        texts = {"title": self.title, "consent": self.consent}
        for question in self.questions:
            texts[question.code] = question.text
            texts |= {f"{question.code}.{option.code}": option.text for option in question.options}
        for place, text in texts.items():
            yield from ((place, language) for language in self.languages if language not in text)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        require_distinct(self.languages, "languages")
        require_distinct(self.pool, "pool")
        require_distinct((arm.label for arm in self.arms), "arms", "label")
        require_distinct((question.code for question in self.questions), "questions", "code")
        if not self.questions_on("rate"):
            raise Invalid(
                _("At least one question must be about each recommendation."), "questions"
            )
        if self.primary and self.primary not in [question.code for question in self.questions]:
            raise Invalid(_("No question has this code."), "primary")
        if not self.primary_question.is_measurable:
            raise Invalid(_("The primary outcome must be a scale, yes/no or a number."), "primary")
        if self.primary_question.personal:
            raise Invalid(_("The primary outcome cannot be a personal question."), "primary")
        if self.comparison == "within" and self.primary_question.page == "about":
            message = _("With merged lists, the primary outcome must be about each recommendation.")
            raise Invalid(message, "primary")
        return self


@lru_cache(maxsize=256)
def stored_design(settings: bytes) -> Design:
    """Remembered, as every request to a study needs it."""
    return Design.model_validate_json(settings, context=_STORED)
