"""Links that work once, to protect a quota. Who used which is not recorded."""

import secrets
from collections.abc import Iterator

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from recommender.csv_files import csv_chunks
from recommender.messages import UserError
from survey.flow.tokens import digest
from survey.models import Invitation, LogEntry, Study

MAX_AT_A_TIME = 100_000


def invite(study: Study, count: int, by: str = "") -> Iterator[bytes]:
    """New links as CSV. Only digests are stored, so this is the one time that they can be had."""
    if not study.design.invitation_only:
        raise UserError(
            _("Anyone with the link can join. Turn on invitation_only in the design first.")
        )
    if not 0 < count <= MAX_AT_A_TIME:
        raise UserError(_("Make from 1 to %(most)d links at a time.") % {"most": MAX_AT_A_TIME})
    codes = [secrets.token_urlsafe(12) for _number in range(count)]
    Invitation.objects.bulk_create([Invitation(study=study, digest=digest(c)) for c in codes], 5000)
    study.record(LogEntry.Action.INVITED, by, str(count))
    return csv_chunks(["link"], ([f"{study.url}?invitation={code}"] for code in codes))


def unused(study: Study, code: str) -> QuerySet[Invitation]:
    return study.invitations.filter(digest=digest(code))
