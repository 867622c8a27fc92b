"""From one step to the next. The server holds the step; a form answers only the one due."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from enum import Enum, auto
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from recommender import lists, quick_rows
from recommender.engine.ranking import Ranking
from recommender.messages import UserError
from survey import studies
from survey.design.questions import Answer
from survey.flow import assignment, care
from survey.models import Browser, Judgment, Participant, Study
from survey.pools import short_arms

Step = Participant.Step
Answers = dict[str, Answer]

_USUAL_LONGEST_WAIT = timedelta(seconds=15)


class StaleError(Exception):
    """Another request, from a second tab or a double click, has already moved the participant."""


class Outcome(Enum):
    """What became of a chosen paper."""

    ACCEPTED = auto()
    REFUSED = auto()
    PENDING = auto()
    FAILED = auto()


def may_continue(participant: Participant) -> bool:
    """Closing stops newcomers at once. Those under way get the study's patience to finish."""
    study = participant.study
    if participant.kind != Participant.Kind.REAL or participant.step == Step.THANKS:
        return True
    return study.closed_at is None or timezone.now() < study.closed_at + study.patience


def note_presence(participant: Participant) -> None:
    if timezone.now() - participant.seen_at > timedelta(minutes=1):
        quick_rows.update(Participant, {"seen_at": timezone.now()}, id=participant.pk)


def search(participant: Participant, query: str) -> None:
    _move(participant, Step.CHOOSE, query=query)


def choose(participant: Participant, key: str, patience: float = 0) -> Outcome:
    study = participant.study
    catalogue = study.pinned.index.catalogue
    number = catalogue.number(key)
    if number is None or not catalogue.titled[number]:
        raise UserError(_("That paper is not in this study’s library. Please choose another."))
    paper = catalogue[number].id
    if study.design.papers != "search" and paper not in study.pool:
        raise UserError(_("Please choose one of the papers on this page."))
    with suppress(UserError):  # An arm's plug-in has gone. `settle` records that.
        if rankings := lists.stored(study.pinned, study.design.recommenders, number):
            return _decide(participant, number, rankings)
    _move(participant, Step.WAIT, paper=paper)
    return settle(participant, patience)


def settle(participant: Participant, patience: float = 0) -> Outcome:
    """Ask a worker for the chosen paper's lists, and move on if they come within `patience`."""
    version, design = participant.study.pinned, participant.study.design
    number = version.index.identify(participant.paper)
    try:
        rankings = lists.fetch(
            version, design.recommenders, number, patience, participant.step_began_at
        )
    except UserError as error:
        participant.refusals.get_or_create(paper=participant.paper, error=str(error))
        _move(participant, Step.CHOOSE, paper="")
        return Outcome.FAILED
    return _decide(participant, number, rankings) if rankings else Outcome.PENDING


def is_overdue(participant: Participant) -> bool:
    return timezone.now() - participant.step_began_at > _USUAL_LONGEST_WAIT


@transaction.atomic
def _decide(participant: Participant, number: int, rankings: Sequence[Ranking]) -> Outcome:
    """Every arm must serve the paper before one is drawn, or weak arms would keep easy papers."""
    study = participant.study
    paper = study.pinned.index.catalogue[number].id
    if short := short_arms(study.design, rankings):
        _move(participant, Step.CHOOSE, paper="")
        labels = [arm.label for arm in short]
        participant.refusals.get_or_create(paper=paper, error="", defaults={"short_arms": labels})
        return Outcome.REFUSED
    study.lock()
    _move(participant, Step.RATE, paper=paper, query="")
    assignment.assign(participant, {number: rankings})
    return Outcome.ACCEPTED


def rounds_in(study: Study) -> int:
    return len(study.pool) if study.design.papers == "assigned" else 1


@transaction.atomic
def rate(participant: Participant, judgments: Sequence[Judgment], answers: list[Answers]) -> None:
    """If the participant has moved meanwhile, the transaction takes these answers back."""
    for judgment, given in zip(judgments, answers, strict=True):
        quick_rows.update(Judgment, {"answers": given}, id=judgment.pk)
    if participant.round + 1 < rounds_in(participant.study):
        _move(participant, Step.RATE, round=participant.round + 1)
    elif participant.study.design.questions_on("about"):
        _move(participant, Step.ABOUT)
    else:
        finish(participant, {})


@transaction.atomic
def finish(participant: Participant, answers: Answers) -> None:
    if participant.study.design.quota:
        participant.study.lock()
    _move(participant, Step.THANKS, answers=answers, finished_at=timezone.now())
    care.flag(participant)
    studies.close_if_full(participant.study)


def leave(participant: Participant, reason: Participant.Exit) -> None:
    """The answers so far stay, and the place in the balance is given back."""
    if participant.step != Step.THANKS:
        _move(participant, Step(participant.step), exit=reason, query="")


def come_back(participant: Participant) -> None:
    _move(participant, Step(participant.step), exit="")


@transaction.atomic(savepoint=False)
def _move(participant: Participant, step: Step, **changes: Any) -> None:
    """One conditional UPDATE both checks that the participant has not moved, and moves them."""
    now = timezone.now()
    spent = 0 if participant.exit else (now - participant.step_began_at).total_seconds()
    total = round(participant.seconds.get(participant.step, 0) + spent, 1)
    seconds = participant.seconds | {participant.step: total}
    changes |= {"step": step, "seconds": seconds, "step_began_at": now, "seen_at": now}
    unmoved = {
        name: getattr(participant, name) for name in ("id", "step", "round", "step_began_at")
    }
    if not quick_rows.update(Participant, changes, **unmoved):
        raise StaleError
    if "exit" not in changes:
        quick_rows.update(Browser, {"draft": {}}, participant=participant.pk)
    for name, value in changes.items():
        setattr(participant, name, value)
