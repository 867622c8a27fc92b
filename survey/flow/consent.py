"""Joining a study, and withdrawing from it."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from recommender import quick_rows
from recommender.messages import UserError
from survey import invitations
from survey.flow import assignment, tokens
from survey.flow.terms import Terms
from survey.models import Browser, Consent, Judgment, Participant, ProlificVisit, Study


class NotOpenError(UserError):
    """The study takes no newcomers."""


@dataclass(frozen=True)
class Arrival:
    """What came with the link."""

    source: str = ""
    prolific_pid: str = ""
    prolific_study: str = ""
    prolific_session: str = ""
    invitation: str = ""


def browser_with(study: Study, token: str) -> Browser | None:
    browser = quick_rows.first(Browser, "participant", token_digest=tokens.digest(study.pk, token))
    if browser:
        browser.participant.study = study
    return browser


def prolific_participant(study: Study, arrival: Arrival) -> Participant | None:
    if not arrival.prolific_pid:
        return None
    return study.participants.filter(prolific__pid=arrival.prolific_pid).first()


def admits(study: Study, kind: Participant.Kind, arrival: Arrival) -> bool:
    """Whether someone new may join."""
    if kind != Participant.Kind.REAL:
        return True
    is_invited = (
        not study.design.invitation_only or invitations.unused(study, arrival.invitation).exists()
    )
    return study.state == Study.State.OPEN and is_invited


@transaction.atomic
def join(study: Study, token: str, kind: Participant.Kind, arrival: Arrival) -> Participant:
    """Consent creates the participant. The same token or Prolific id never creates a second."""
    study.lock()
    if browser := browser_with(study, token):
        return browser.participant
    participant = prolific_participant(study, arrival) or _enrol(study, token, kind, arrival)
    digest = tokens.digest(study.pk, token)
    quick_rows.insert(Browser, [{"participant": participant.pk, "token_digest": digest}])
    return participant


def _enrol(study: Study, token: str, kind: Participant.Kind, arrival: Arrival) -> Participant:
    if not admits(study, kind, arrival):
        raise NotOpenError(_("This study is not taking participants."))
    if arrival.invitation and kind == Participant.Kind.REAL:
        invitations.unused(study, arrival.invitation).delete()
    terms, language = Terms.of(study.design), get_language()
    agreed: dict[str, Any] = {"study_id": study.pk, "version": terms.version, "language": language}
    consent = quick_rows.first(Consent, **agreed) or Consent.objects.create(
        **agreed, text=terms.text
    )
    participant = Participant.objects.create(
        study=study,
        kind=kind,
        consent=consent,
        withdrawal_digest=tokens.code_digest(tokens.withdrawal_code(token)),
        language=language,
        source=arrival.source,
        step=study.design.steps[0],
    )
    if arrival.prolific_pid:
        ProlificVisit.objects.create(
            study=study,
            participant=participant,
            pid=arrival.prolific_pid,
            prolific_study=arrival.prolific_study,
            session=arrival.prolific_session,
        )
    if study.design.papers == "assigned":
        assignment.assign_pool(participant)
    return participant


@transaction.atomic
def withdraw(study: Study, code: str) -> bool:
    """Erase all that is stored about the code's owner. Only a count remains."""
    study.lock()
    participant = study.participants.filter(withdrawal_digest=tokens.code_digest(code)).first()
    if participant is None:
        return False
    if participant.kind == Participant.Kind.REAL:
        Study.objects.filter(pk=study.pk).update(withdrawals=F("withdrawals") + 1)
    participant.delete()
    seen = Judgment.objects.filter(participant__study=study)
    study.shown_works.exclude(key__in=seen.values("paper")).exclude(
        key__in=seen.values("recommended")
    ).delete()
    return True
