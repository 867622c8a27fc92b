"""Editing a design."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from pydantic import ValidationError

from recommender.messages import UserError
from recommender.validation import problems
from survey import studies
from survey.access import user_of
from survey.console import design_editing as editing
from survey.console import design_fields as fields
from survey.console.base import study_page, study_view
from survey.design import Design, dump_design
from survey.downloads import download
from survey.models import Study


@study_view
def design(request: HttpRequest, study: Study) -> HttpResponse:
    typed = editing.as_typed(study.design)
    errors: dict[str, str] = {}
    changed, revision = "", request.POST.get("revision", study.revision)
    if request.method == "POST":
        if "papers" in request.POST:  # The whole form, in which every arm may have been removed.
            typed |= {"arms": [], "questions": []}
        typed |= editing.read_form(request.POST)
        if "action" in request.POST:
            changed = editing.reshape(typed, request.POST["action"])
        elif not (errors := _save(study, typed, user_of(request).username, revision)):
            messages.success(request, _("The design was saved."))
            return redirect(request.path)
    whole = fields.Section(typed, errors, labels={})
    return study_page(
        request,
        study,
        "design",
        errors=errors,
        field_names=whole.labels,
        revision=revision,
        unsaved=request.method == "POST",
        changed=".".join(changed.split(".")[:2]),
        presentation=fields.presentation(whole),
        recruiting=fields.recruiting(whole),
        method=fields.method(whole),
        arms=list(map(fields.arm_fields, whole.parts("arms"))),
        questions=list(map(fields.question_fields, whole.parts("questions"))),
    )


@study_view
def study_file(request: HttpRequest, study: Study) -> StreamingHttpResponse:
    return download(f"{study.slug}.toml", "application/toml", [dump_design(study.design).encode()])


def _save(study: Study, typed: dict[str, Any], by: str, revision: str) -> dict[str, str]:
    """What is wrong, by the name of the field."""
    try:
        studies.redesign(study, Design.model_validate(editing.as_settings(typed)), by, revision)
    except ValidationError as error:
        return {".".join(map(str, place)): text for place, text in problems(error)}
    except UserError as error:
        return {"study": str(error)}
    return {}
