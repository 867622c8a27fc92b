"""Trying a design before it opens: lists side by side, the check, a preview and a rehearsal."""

from typing import Any

import msgspec
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from recommender import lists
from recommender.engine.query import Query
from recommender.engine.recommendations import described
from recommender.figures import percent
from recommender.readers.cleaning import tidy
from survey import checking, tasks
from survey.console.base import posted, refreshing, start, study_page, study_view
from survey.console.study_forms import PowerForm, RehearsalForm
from survey.models import Participant, Study


@study_view
def side_by_side(request: HttpRequest, study: Study) -> HttpResponse:
    version, design = study.version or study.library.current, study.design
    index, query = version.index, tidy(request.GET.get("q"))
    found = index.search(query, 6) if query else []
    context: dict[str, Any] = {"query": query, "works": [index.catalogue[n] for n in found]}
    context["language"] = index.summary.language
    if found:
        answer = lists.fetch(version, design.recommenders, found[0], patience=2)
        if answer is None:
            return refreshing(study_page(request, study, "lists", waiting=True, **context))
        context["lists"] = [
            (
                arm,
                described(
                    Query.about(index, found[:1]), arm.recommender, ranking, design.recommendations
                ),
            )
            for arm, ranking in zip(design.arms, answer, strict=True)
        ]
    return study_page(request, study, "lists", **context)


@study_view
def check(request: HttpRequest, study: Study) -> HttpResponse:
    design = study.design
    rehearsal = RehearsalForm(design, posted(request, "rehearse"))
    if "check" in request.POST:
        return start(request, tasks.check, study, request.path)
    if rehearsal.is_valid():
        then = reverse("console:results", args=[study.slug]) + "?simulated"
        return start(request, tasks.simulate, study, then, **rehearsal.options())
    context: dict[str, Any] = {
        "rehearsal": rehearsal,
        "missing": list(design.missing_translations()),
    }
    if found := msgspec.convert(study.last_check, checking.Check | None):
        power = PowerForm(PowerForm.usual(design) | request.GET.dict())
        context |= {
            "check": found,
            "accepted": percent(found.accepted),
            "coverage": checking.coverage_sheet(design, found),
            "kappa": checking.kappa_outlook(design, found),
            "power": power,
        }
        if power.is_valid():
            context["needed"] = checking.participants_needed(found, **power.cleaned_data)
            context["detectable"] = checking.power_sheet(found, power.cleaned_data["deviation"])
    return study_page(request, study, "check", **context)


@study_view
def start_preview(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method != "POST":
        return redirect("console:overview", study.slug)
    study.participants.filter(kind=Participant.Kind.PREVIEW).delete()
    preview = reverse("console:preview:page", args=[study.slug])
    if study.state == Study.State.DRAFT and study.version != study.library.current:
        return start(request, tasks.prepare, study, preview)
    return redirect(preview)
