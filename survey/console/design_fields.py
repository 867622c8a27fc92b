"""The design form's fields. A field's name is its path in the design, such as `arms.0.label`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args, get_origin

from django.conf import settings
from django.utils.translation import gettext as _

from recommender.engine.algorithms import all_algorithms
from survey.design import in_language


@dataclass(frozen=True)
class Input:
    name: str
    label: str
    value: Any
    error: str
    kind: str = "text"  # or textarea, select, checkbox, checkboxes, date
    choices: Mapping[str, str] = field(default_factory=dict)
    help: str = ""

    @property
    def text(self) -> str:
        """Not left to the template, which would write a decimal comma in Portuguese."""
        return f"{self.value:.15g}" if isinstance(self.value, float) else str(self.value)


@dataclass(frozen=True)
class Section:
    """Fields and sub-sections for one part of the design, as it was typed."""

    typed: dict[str, Any]
    errors: dict[str, str]
    labels: dict[str, str]  # of the fields with errors, gathered for the summary
    path: str = ""

    def input(self, key: str, label: str, kind: str = "text", **details: Any) -> Input:
        name = self.path + key
        error = next(
            (text for place, text in self.errors.items() if f"{place}.".startswith(f"{name}.")), ""
        )
        self.labels.update(
            {place: label for place in self.errors if error and name.startswith(place)}
        )
        value = self.typed.get(key)
        return Input(name, label, "" if value is None else value, error, kind, **details)

    def texts(self, key: str, label: str, kind: str = "text") -> list[Input]:
        """One field for each language. An error about them all is shown at the first."""
        errors = self.errors | {
            f"{self.path}{key}.en": e for e in [self.errors.get(self.path + key)] if e
        }
        texts = Section(self.typed.get(key) or {}, errors, self.labels, f"{self.path}{key}.")
        return [texts.input(code, f"{label} ({name})", kind) for code, name in settings.LANGUAGES]

    def parts(self, key: str) -> list["Section"]:
        entries = enumerate(self.typed.get(key) or [])
        return [
            Section(typed, self.errors, self.labels, f"{self.path}{key}.{n}.")
            for n, typed in entries
        ]

    @property
    def name(self) -> str:
        return self.path.removesuffix(".")

    @property
    def has_errors(self) -> bool:
        return any(f"{place}.".startswith(self.path) for place in self.errors)


def presentation(design: Section) -> list[Input]:
    return [
        *design.texts("title", _("Title")),
        *design.texts("consent", _("Consent text"), "textarea"),
        design.input("contact", _("Whom to contact"), help=_("A name and an e-mail address.")),
        design.input("minutes", _("Minutes that it takes")),
    ]


def recruiting(design: Section) -> list[Input]:
    return [
        design.input(
            "quota", _("Quota"), help=_("The study closes when this many have completed it.")
        ),
        design.input("closes_on", _("Last day"), "date", help=_("It closes at midnight, UTC.")),
        design.input("prolific_code", _("Prolific’s completion code")),
        design.input("invitation_only", _("Only with a single-use invitation link"), "checkbox"),
    ]


def method(design: Section) -> list[Input]:
    papers = {
        "search": _("Search: any paper, with the pool as suggestions"),
        "pool": _("Pool: one paper of the pool"),
        "assigned": _("Assigned: every paper of the pool"),
    }
    comparisons = {
        "between": _("Between: one arm for each participant"),
        "within": _("Within: all arms’ lists merged"),
    }
    codes = [code for question in design.parts("questions") if (code := question.typed.get("code"))]
    outcomes = {"": _("The first question")} | {code: code for code in codes}
    pool_help = _("An id, DOI or title on each line. Left empty, well-cited papers are drawn.")
    return [
        design.input("papers", _("Papers"), "select", choices=papers),
        design.input("comparison", _("Comparison"), "select", choices=comparisons),
        design.input("pool", _("Pool"), "textarea", help=pool_help),
        design.input("pool_search", _("Or draw the pool from this search")),
        design.input("pool_size", _("Papers to draw")),
        design.input("recommendations", _("Recommendations from each arm")),
        design.input("primary", _("Primary outcome"), "select", choices=outcomes),
        design.input("abandon_after_minutes", _("Minutes until an abandoned place returns")),
        design.input("languages", _("Languages"), "checkboxes", choices=dict(settings.LANGUAGES)),
    ]


def arm_fields(arm: Section) -> dict[str, Any]:
    kind = all_algorithms().get(arm.typed.get("algorithm", ""))
    choices = {name: name for name in all_algorithms()}
    return {
        "section": arm,
        "inputs": [
            arm.input("label", _("Label")),
            arm.input("algorithm", _("Algorithm"), "select", choices=choices),
            arm.input("weight", _("Weight")),
        ],
        "summary": kind and _(kind.summary),
        "parameters": list(_parameters(arm, kind.model_fields)) if kind else [],
    }


def _parameters(arm: Section, fields: Mapping[str, Any]) -> Iterator[Input]:
    """Made from the algorithm's own typed fields."""
    defaults = {name: info.default for name, info in fields.items() if not info.is_required()}
    typed = defaults | (arm.typed.get("parameters") or {})
    parameters = Section(typed, arm.errors, arm.labels, f"{arm.path}parameters.")
    for name, info in fields.items():
        kind, choices = "text", {}
        if get_origin(info.annotation) is Literal:
            kind, choices = (
                "select",
                {str(value): str(value) for value in get_args(info.annotation)},
            )
        elif info.annotation is bool:
            kind = "checkbox"
        yield parameters.input(
            name, name, kind, choices=choices, help=info.description and _(info.description)
        )


def question_fields(question: Section) -> dict[str, Any]:
    types = {
        "scale": _("Scale"),
        "one_of": _("One of"),
        "any_of": _("Any of"),
        "yes_no": _("Yes or no"),
        "number": _("Number"),
        "text": _("Text"),
        "country": _("Country"),
    }
    pages = {"rate": _("About each recommendation"), "about": _("Once, on the last page")}
    kind = question.typed.get("type", "")
    limits = {"minimum": _("Minimum"), "maximum": _("Maximum")} if kind == "number" else {}
    return {
        "section": question,
        "heading": in_language(question.typed.get("text") or {"en": ""}),
        "inputs": [
            *question.texts("text", _("Question")),
            question.input(
                "code", _("Code"), help=_("Its name in exports: small letters, digits and _.")
            ),
            question.input("type", _("Type"), "select", choices=types),
            question.input("page", _("Asked"), "select", choices=pages),
            *(question.input(key, label) for key, label in limits.items()),
            question.input("required", _("Required"), "checkbox"),
            question.input("personal", _("Personal: optional, and never published"), "checkbox"),
        ],
        "has_options": kind in ("scale", "one_of", "any_of"),
        "options_error": question.errors.get(f"{question.path}options"),
        "options": [(option, _option(option, kind)) for option in question.parts("options")],
    }


def _option(option: Section, kind: str) -> list[Input]:
    inputs = option.texts("text", _("Option"))
    if kind == "scale":
        return inputs
    inputs += [
        option.input("code", _("Code")),
        option.input("publish_as", _("Publish as this code")),
    ]
    inputs.append(option.input("unfamiliar", _("Means “new to me”"), "checkbox"))
    if kind == "any_of":
        inputs.append(option.input("exclusive", _("Excludes the others"), "checkbox"))
    return inputs
