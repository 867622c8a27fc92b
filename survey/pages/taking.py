"""The pages between consent and thanks: how each is shown, and what its form does."""

from collections.abc import Callable
from typing import Any

from django.http import HttpResponse
from django.utils.translation import gettext as _

from recommender.messages import UserError
from recommender.readers.cleaning import tidy
from survey.flow import showing, steps
from survey.flow.forms import MAX_QUERY_LENGTH, Questionnaire
from survey.flow.steps import Outcome, Step
from survey.models import Participant
from survey.pages.visit import Visit

# How long a request waits for a worker before it answers with the waiting page.
_SECONDS_IN_REQUEST = 0.25
_NOTICES = {Outcome.REFUSED: "refused", Outcome.FAILED: "failed"}

Page = Callable[[Visit, Participant], HttpResponse]


def show_papers(visit: Visit, participant: Participant, **context: Any) -> HttpResponse:
    """Find and choose."""
    return visit.render(
        participant.step,
        participant.step,
        works=showing.on_offer(participant),
        query=visit.draft.get("q", [participant.query])[-1],
        picked=visit.draft.get("paper", []),
        **context,
    )


def submit_papers(visit: Visit, participant: Participant) -> HttpResponse:
    form = visit.request.POST
    if "none" in form:
        steps.leave(participant, Participant.Exit.KNOWS_NONE)
        return visit.redirect()
    try:
        if "paper" in form:
            outcome = steps.choose(participant, form["paper"], _SECONDS_IN_REQUEST)
            return visit.redirect(_NOTICES.get(outcome, ""))
        if "q" not in form or visit.study.design.papers != "search":
            raise UserError(_("Please choose one of the papers on this page."))
        query = tidy(form["q"])[:MAX_QUERY_LENGTH]
        if not query and "suggest" not in form:
            raise UserError(_("Type words of a title, an author’s name or a DOI."))
    except UserError as error:
        return show_papers(visit, participant, error=error)
    steps.search(participant, "" if "suggest" in form else query)
    return visit.redirect()


def wait(visit: Visit, participant: Participant) -> HttpResponse:
    outcome = steps.settle(participant)
    if outcome != Outcome.PENDING:
        return visit.redirect(_NOTICES.get(outcome, ""))
    response = visit.render("wait", "choose", is_slow=steps.is_overdue(participant))
    response["Refresh"] = f"1; url={visit.home}"  # A header, so that it works without JavaScript.
    return response


def rate(visit: Visit, participant: Participant) -> HttpResponse:
    judgments = showing.due(participant)
    form = Questionnaire.for_ratings(visit.study.design.questions_on("rate"), len(judgments))
    if answers := _answers(visit, form):
        steps.rate(participant, judgments, answers)
        return visit.redirect()
    paper, *works = showing.round_as_shown(visit.study, judgments)
    return visit.render(
        "rate",
        "rate",
        form=form,
        paper=paper,
        items=list(zip(works, form.blocks(), strict=True)),
        rounds=steps.rounds_in(visit.study),
    )


def about(visit: Visit, participant: Participant) -> HttpResponse:
    form = Questionnaire(visit.study.design.questions_on("about"), [""])
    if answers := _answers(visit, form):
        steps.finish(participant, answers[0])
        return visit.redirect()
    return visit.render("about", "about", form=form, questions=form.blocks()[0])


def thanks(visit: Visit, participant: Participant) -> HttpResponse:
    return visit.render("thanks", "thanks", works=showing.recommended_to(participant))


def _answers(visit: Visit, form: Questionnaire) -> list[steps.Answers] | None:
    """The answers if they were sent and are complete. Otherwise the form keeps what was typed."""
    if visit.request.method != "POST":
        form.typed = visit.draft
        return None
    form.typed = visit.posted
    answers = form.clean()
    if form.errors:
        visit.keep_draft()
        return None
    return answers


# For each step: what answers a GET, and what answers a POST.
PAGES: dict[str, tuple[Page, Page]] = {
    Step.FIND: (show_papers, submit_papers),
    Step.CHOOSE: (show_papers, submit_papers),
    Step.WAIT: (wait, wait),
    Step.RATE: (rate, rate),
    Step.ABOUT: (about, about),
    Step.THANKS: (thanks, thanks),
}
