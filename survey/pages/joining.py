"""The pages for someone who has not consented."""

from django.http import HttpResponse
from django.utils.translation import gettext as _

from survey.flow import consent
from survey.flow.terms import Terms
from survey.models import Study
from survey.pages import arrivals
from survey.pages.retry import ask_to_retry
from survey.pages.visit import Visit


def show(visit: Visit) -> HttpResponse:
    study = visit.study
    is_open = consent.admits(study, visit.kind, visit.arrival)
    if not is_open and not consent.prolific_participant(study, visit.arrival):
        return not_open(visit)
    return visit.render("consent", "consent", terms=Terms.of(study.design))


def submit(visit: Visit) -> HttpResponse:
    form = visit.request.POST
    if "decline" in form:
        return message(visit, _("Thank you all the same"), _("Nothing about you was stored."))
    if not form.get("page", "").startswith("consent-"):
        return visit.redirect("unknown")
    terms = Terms.of(visit.study.design)
    if form["page"] != f"consent-{terms.version}":
        notice = _("This text has changed since you opened it. Please read it again.")
        return visit.render("consent", "consent", terms=terms, notice=notice)
    if not arrivals.may_arrive(visit.study, visit.request.META.get("REMOTE_ADDR", "")):
        return ask_to_retry(visit.request, _("Very many people are joining at once."), status=429)
    try:
        consent.join(visit.study, visit.token, visit.kind, visit.arrival)
    except consent.NotOpenError:
        return not_open(visit)
    visit.keeps_old_cookie = False
    return visit.redirect("welcome")


def not_open(visit: Visit) -> HttpResponse:
    if visit.study.state == Study.State.DRAFT:
        return message(visit, _("This study has not opened yet"), _("Please come back later."))
    if visit.study.state == Study.State.OPEN:
        advice = _("Each link works once. If you have begun, go on in the browser where you did.")
        return message(visit, _("This study needs an unused invitation link"), advice)
    return message(visit, _("This study has closed"), _("Thank you for your interest."))


def message(visit: Visit, heading: str, text: str) -> HttpResponse:
    return visit.render("message", "consent", heading=heading, text=text, progress=None)
