"""The offline experiment in the console."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from recommender import evaluations, jobs, reports
from recommender.messages import UserError
from recommender.models import Evaluation, Job, Library
from recommender.offline import charts
from recommender.offline.experiment import Experiment
from recommender.offline.scores import Scores
from survey import studies
from survey.access import require_manager, studies_of, user_of
from survey.console.base import console_view, own_study, posted, refreshing
from survey.console.library_forms import EvaluationForm
from survey.design import validate_design
from survey.downloads import download

_CONTENT_TYPES = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}


@console_view
def index(request: HttpRequest, name: str) -> HttpResponse:
    library, form = get_object_or_404(Library, name=name), EvaluationForm(posted(request))
    if form.is_valid():
        version = library.current
        try:
            started = evaluations.start(
                version, Experiment.plan(version.index, **form.cleaned_data), user_of(request)
            )
            return redirect("console:evaluation", started.pk)
        except UserError as error:
            form.add_error(None, str(error))
    context = {
        "library": library,
        "form": form,
        "runs": library.evaluations.defer("experiment")[:50],
    }
    return render(request, "console/evaluations.html", context)


@console_view
def evaluation(request: HttpRequest, number: int) -> HttpResponse:
    run, user = (
        get_object_or_404(Evaluation.objects.defer("experiment"), pk=number),
        user_of(request),
    )
    if "cancel" in request.POST:
        require_manager(user, run)
        evaluations.cancel(run)
    evaluations.collect(run)
    if run.is_running:
        jobs.revive(Job.objects.filter(pk__in=run.jobs.all()))
        done = round(100 * jobs.share_done(list(run.jobs.defer("result"))))
        return refreshing(
            render(request, "console/evaluation.html", {"evaluation": run, "done": done})
        )
    context = {
        "evaluation": run,
        "drafts": studies_of(user).filter(library=run.library, opened_at=None),
    }
    if run.scores and "adopt" in request.POST:
        return _adopt(request, run.scores)
    figure = reverse("console:evaluation_file", args=[number, "svg"])
    shown = (
        reports.scores_context(run.scores) | {"figure": figure, "figure_formats": charts.FORMATS}
        if run.scores
        else {}
    )
    return render(request, "console/evaluation.html", context | shown)


@console_view
def file(request: HttpRequest, number: int, extension: str) -> StreamingHttpResponse:
    run = get_object_or_404(Evaluation, pk=number)
    name = f"{run.library}-offline-{number}.{extension}"
    if run.scores and extension == "html":
        return download(name, "text/html", [reports.evaluation_report(run, run.scores)])
    if run.scores and extension in _CONTENT_TYPES:
        picture = charts.as_bytes(charts.figure_of(run.scores), extension)
        return download(name, _CONTENT_TYPES[extension], [picture])
    raise Http404


def _adopt(request: HttpRequest, scores: Scores) -> HttpResponse:
    study = own_study(request, request.POST["adopt"].replace("\x00", ""))
    recipes = {label: scores.algorithms[label].recipe for label in scores.online_arms}
    arms = [
        {"label": label[:60], "algorithm": r["name"], "parameters": r["parameters"]}
        for label, r in recipes.items()
    ]
    studies.redesign(
        study, validate_design(study.settings | {"arms": arms}), user_of(request).username
    )
    messages.success(request, _("The best algorithms are now this study’s arms."))
    return redirect("console:design", study.slug)
