"""A study's addresses. All six pages share one, as the server knows which is due."""

from django.http import Http404, HttpResponse
from django.utils.translation import gettext as _

from recommender import bibliography
from survey.flow import consent, showing, steps
from survey.models import Participant
from survey.pages import joining, taking
from survey.pages.visit import Visit


def page(visit: Visit) -> HttpResponse:
    participant, is_post = visit.participant, visit.request.method == "POST"
    if visit.study.version is None:
        return joining.not_open(visit)
    if participant is None:
        return joining.submit(visit) if is_post else joining.show(visit)
    if not steps.may_continue(participant):
        return joining.not_open(visit)
    if is_post:
        return _submit(visit, participant)
    if participant.exit:
        return visit.render("left", "thanks", progress=None)
    steps.note_presence(participant)
    return taking.PAGES[participant.step][0](visit, participant)


def _submit(visit: Visit, participant: Participant) -> HttpResponse:
    form = visit.request.POST
    is_current = form.get("page") == participant.page
    if "language" in form or "pause" in form:
        # These buttons stand outside the form and send it along, so that nothing typed is lost.
        if is_current:
            visit.keep_draft()
        visit.speak(form.get("language", ""))
        return visit.redirect(to="leave/" if "pause" in form else "")
    if not is_current:
        raise steps.StaleError
    if participant.exit:
        steps.come_back(participant)
    if "resume" in form:
        return visit.redirect()
    return taking.PAGES[participant.step][1](visit, participant)


def leave(visit: Visit) -> HttpResponse:
    if visit.participant is None:
        return visit.redirect()
    if visit.request.method == "POST":
        steps.leave(visit.participant, Participant.Exit.LEFT)
        return visit.redirect()
    return visit.render("leave", "thanks", progress=None)


def withdraw(visit: Visit) -> HttpResponse:
    if "erased" in visit.request.GET:
        text = _("Backups and exports made before now may still hold them.")
        return joining.message(visit, _("Your answers have been erased"), text)
    code, error = visit.withdrawal_code, ""
    if visit.request.method == "POST":
        code = visit.request.POST.get("code", "")[:100]
        if consent.withdraw(visit.study, code):
            visit.forget()
            return visit.redirect(to="withdraw/?erased")
        error = _("No answers in this study have that code. They may have been erased already.")
    return visit.render("withdraw", "thanks", progress=None, code=code, error=error)


def keep_list(visit: Visit, extension: str) -> HttpResponse:
    participant = visit.participant
    if extension not in bibliography.FORMATS:
        raise Http404
    if participant is None or participant.step != Participant.Step.THANKS:
        return visit.redirect()
    content_type, write = bibliography.FORMATS[extension]
    return HttpResponse(
        write(showing.recommended_to(participant)),
        content_type=f"{content_type}; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="recommendations.{extension}"'},
    )
