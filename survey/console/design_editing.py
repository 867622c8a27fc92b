"""From the design form's flat fields to a nested design, and the buttons that reshape it."""

import re
from typing import Any, get_args

from django.core.exceptions import BadRequest
from django.http import QueryDict

from recommender.engine.algorithms import all_algorithms
from recommender.spelling import words
from survey.design import Design
from survey.design.texts import Language

_TEXT = rf"\.(?:{'|'.join(get_args(Language))})"
_PLACE = r"\.\d{1,2}"
_FIELD = re.compile(
    rf"(?:title|consent){_TEXT}"
    rf"|arms{_PLACE}\.(?:label|algorithm|weight|parameters\.\w+)"
    rf"|questions{_PLACE}\.(?:code|type|page|required|personal|minimum|maximum|text{_TEXT})"
    rf"|questions{_PLACE}\.options{_PLACE}\.(?:code|exclusive|unfamiliar|publish_as|text{_TEXT})"
)
_SETTINGS = Design.model_fields.keys() - {
    "title",
    "consent",
    "arms",
    "questions",
    "languages",
    "format",
}
_FIRST_OPTIONS = {"scale": 5, "one_of": 2, "any_of": 2}
_BLANKS: dict[str, dict[str, Any]] = {
    "arms": {"algorithm": "fusion", "weight": 1},
    "questions": {"type": "yes_no", "page": "rate", "required": True},
    "options": {},
}


def as_typed(design: Design) -> dict[str, Any]:
    return design.model_dump(mode="json") | {"pool": "\n".join(design.pool)}


def read_form(form: QueryDict) -> dict[str, Any]:
    """A checkbox follows a hidden "false" of the same name, so the last value is the answer."""
    tree: dict[str, Any] = {}
    for name, value in form.items():
        if name in _SETTINGS or _FIELD.fullmatch(name):
            *parents, key = name.split(".")
            branch = tree
            for parent in parents:
                branch = branch.setdefault(parent, {})
            branch[key] = value
    if "languages" in form:
        tree["languages"] = list(filter(None, form.getlist("languages")))
    for arm in tree.get("arms", {}).values():
        if arm.get("label", "").strip() in (
            "",
            *all_algorithms(),
        ):  # Such a label follows the algorithm.
            arm["label"] = arm.get("algorithm", "")
    return _with_lists(tree)


def reshape(typed: dict[str, Any], action: str) -> str:
    """Apply "add arms", "remove questions.2" or "raise arms.1". Returns the part that changed."""
    verb, _, path = action.partition(" ")
    *parents, last = path.split(".")
    try:
        branch: Any = typed
        for key in parents:
            branch = branch[int(key)] if isinstance(branch, list) else branch[key]
        if verb == "add":
            branch.setdefault(last, []).append(dict(_BLANKS[last]))
            return f"{path}.{len(branch[last]) - 1}"
        if verb in ("remove", "raise"):
            entry = branch.pop(int(last))
            if verb == "raise":
                branch.insert(max(int(last) - 1, 0), entry)
            return ".".join(parents)
        question = branch[int(last)] if parents == ["questions"] else {}
        if fewest := _FIRST_OPTIONS.get(question.get("type", "")):
            question.setdefault("options", [{} for _number in range(fewest)])
    except (LookupError, ValueError, TypeError, AttributeError):
        raise BadRequest from None
    return path


def as_settings(typed: dict[str, Any]) -> dict[str, Any]:
    """Without blanks, and without what belonged to an algorithm or type that was since changed."""
    settings = _without_blanks(typed)
    settings["pool"] = [line for line in typed.get("pool", "").splitlines() if line.strip()]
    for arm in settings.get("arms", []):
        kind = all_algorithms().get(arm.get("algorithm"))
        parameters = arm.get("parameters", {}).items()
        arm["parameters"] = {n: value for n, value in parameters if kind and n in kind.model_fields}
    for question in settings.get("questions", []):
        options = question.pop("options", [])
        if question.get("type") == "scale":
            question["options"] = [
                {"code": str(point), "text": option.get("text", {})}
                for point, option in enumerate(options, 1)
            ]
        elif question.get("type") in ("one_of", "any_of"):
            question["options"] = [{"code": _code_for(option)} | option for option in options]
    return settings


def _code_for(option: dict[str, Any]) -> str:
    """From its text, for an option whose code was left blank."""
    text = next(iter(option.get("text", {}).values()), "")
    return "_".join(word for word in words(text) if word.isascii())[:24]


def _with_lists(node: Any) -> Any:
    if not isinstance(node, dict):
        return node
    return {
        key: [_with_lists(value[n]) for n in sorted(value, key=int)]
        if key in _BLANKS and isinstance(value, dict)
        else _with_lists(value)
        for key, value in node.items()
    }


def _without_blanks(node: Any) -> Any:
    if isinstance(node, list):
        return list(map(_without_blanks, node))
    if isinstance(node, dict):
        return {
            key: _without_blanks(value) for key, value in node.items() if value not in ("", None)
        }
    return node
