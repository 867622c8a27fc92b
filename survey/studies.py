"""A study's life: a draft, then open, then closed."""

from datetime import UTC, datetime, time, timedelta

from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from recommender.libraries import check_name
from recommender.messages import UserError
from recommender.models import Library
from recommender.progress import Progress, silent
from survey.design import Design
from survey.design.schema import CHANGEABLE_WHEN_OPEN
from survey.models import Participant, Study
from survey.pools import make_pool


def create(
    slug: str,
    library: Library,
    design: Design,
    *,
    opened: bool = False,
    progress: Progress = silent,
) -> Study:
    """If it is to be opened at once and cannot be, no draft is left behind."""
    try:
        with transaction.atomic():
            study = Study.objects.create(
                slug=check_name(slug), library=library, settings=design.model_dump(mode="json")
            )
    except IntegrityError:
        raise UserError(
            _("There is already a study “%(slug)s”. Choose another name.") % {"slug": slug}
        ) from None
    if opened:
        try:
            open_study(study, progress)
        except BaseException:
            study.delete()
            raise
    return study


@transaction.atomic
def redesign(study: Study, design: Design) -> None:
    study.lock()
    changed = {name for name, value in design if value != getattr(study.design, name)}
    if frozen := sorted(changed - CHANGEABLE_WHEN_OPEN):
        if study.state != Study.State.DRAFT:
            raise UserError(
                _("Opening froze %(settings)s. Copy the study to change that.")
                % {"settings": ", ".join(frozen)}
            )
        _forget_rehearsals(study)
    if study.state == Study.State.OPEN:
        _check_ready(design)
        study.closed_at = _closing_time(design)
    study.settings, study.design = design.model_dump(mode="json"), design
    study.save()
    close_if_full(study)


def prepare(study: Study, progress: Progress = silent) -> None:
    """Pin a draft to the library as it is now and settle its pool, so that it can be tried."""
    version = study.library.current
    if study.state != Study.State.DRAFT or study.version == version:
        return
    design = study.design
    pool = make_pool(design, version, progress)
    with transaction.atomic():
        study.lock()
        if study.design != design:
            raise UserError(_("The design was changed meanwhile. Try again."))
        if study.state == Study.State.DRAFT:
            _forget_rehearsals(study)
            study.version, study.pool = version, pool
            study.save()


def open_study(study: Study, progress: Progress = silent) -> None:
    _check_ready(study.design)
    prepare(study, progress)
    with transaction.atomic():
        study.lock()
        if study.state == Study.State.CLOSED:
            raise UserError(_("A closed study stays closed. Copy it to run it again."))
        if study.state == Study.State.OPEN:
            return
        if study.version is None:
            raise UserError(_("The design was changed meanwhile. Try again."))
        _check_ready(study.design)
        study.settings = _spelled_out(study.design).model_dump(mode="json")
        study.opened_at, study.closed_at = timezone.now(), _closing_time(study.design)
        study.save()
        study.lock()


@transaction.atomic
def close(study: Study) -> None:
    study.lock()
    if study.state == Study.State.DRAFT:
        raise UserError(_("The study “%(slug)s” has not been opened.") % {"slug": study.slug})
    if study.state == Study.State.OPEN:
        study.closed_at = timezone.now()
        study.save()


def close_if_full(study: Study) -> None:
    quota = study.design.quota
    if quota is None or study.state != Study.State.OPEN:
        return
    completed = study.participants.filter(kind=Participant.Kind.REAL, step=Participant.Step.THANKS)
    if completed.count() >= quota:
        close(study)


def _check_ready(design: Design) -> None:
    if missing := [f"{place} ({language})" for place, language in design.missing_translations()]:
        raise UserError(
            _("Translations are missing: %(places)s. Write them, or drop that language.")
            % {"places": ", ".join(missing)}
        )
    closing_time = _closing_time(design)
    if closing_time and closing_time <= timezone.now():
        raise UserError(_("The closing date has passed. Choose a later one, or none."))


def _spelled_out(design: Design) -> Design:
    """With every default written down, so that a later release cannot change an open study."""
    arms = [
        arm.model_copy(update={"parameters": arm.recommender.recipe["parameters"]})
        for arm in design.arms
    ]
    return design.model_copy(update={"arms": arms, "primary": design.primary_question.code})


def _closing_time(design: Design) -> datetime | None:
    if design.closes_on is None:
        return None
    return datetime.combine(design.closes_on + timedelta(days=1), time(), UTC)


def _forget_rehearsals(draft: Study) -> None:
    """A draft has only preview and simulated participants, and they saw what no longer holds."""
    draft.participants.all().delete()
    draft.shown_works.all().delete()
    draft.version, draft.pool = None, []
