"""The participants of an export with their judgments, read a batch at a time."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from recommender.progress import Progress, silent
from survey import publishing
from survey.answers import as_text, columns, decode
from survey.design import Design
from survey.models import Judgment, Participant, Study

_ROWS_A_BATCH = 500


class Judged(NamedTuple):
    round: int
    position: int
    paper: str
    recommended: str
    ranks: dict[str, int]
    answers: dict[str, Any]


class Response(NamedTuple):
    """All that an export may say of a participant. Codes, tokens and Prolific ids are not here."""

    participant: str
    status: str
    language: str
    arm: str
    paper: str
    excluded: str
    source: str
    consent: str
    started: str
    finished: str
    seconds: dict[str, float]
    answers: dict[str, Any]
    judgments: list[Judged]


@dataclass(frozen=True)
class Selection:
    study: Study
    simulated: bool = False
    public: bool = False  # without anything personal
    progress: Progress = silent

    @cached_property
    def design(self) -> Design:
        return publishing.public_design(self.study.design) if self.public else self.study.design

    @property
    def people(self) -> QuerySet[Participant]:
        return self.study.participants.filter(kind=Participant.kind_for(self.simulated))

    def responses(self) -> Iterator[Response]:
        """No cursor stays open between batches, so a slow download holds nothing up."""
        keys = list(self.people.order_by("pk").values_list("pk", flat=True))
        for start in range(0, len(keys), _ROWS_A_BATCH):
            self.progress(_("Exporting"), start, len(keys))
            yield from self.responses_of(keys[start : start + _ROWS_A_BATCH])

    def responses_of(self, keys: list[int]) -> list[Response]:
        if not keys:
            return []
        fields = ["pk", "code", Participant.status_in(self.study), "language", "arm", "paper"]
        fields += ["excluded_because", "source", "consent__version"]
        fields += map(as_text, ("started_at", "finished_at", "seconds", "answers"))
        found, *plain, started, finished, seconds, answers = columns(
            Participant.objects.filter(pk__in=keys).order_by("pk"), *fields
        )
        judgments = _judgments_of(keys)
        times = (map(_iso, started), map(_iso, finished))
        rated = [judgments[key] for key in found]
        responses = list(map(Response, *plain, *times, decode(seconds), decode(answers), rated))
        return list(map(self._published, responses)) if self.public else responses

    def works(self) -> Iterator[dict[str, Any]]:
        """The records of the works that these participants saw."""
        seen = Judgment.objects.filter(participant__in=self.people)
        is_seen = Q(key__in=seen.values("paper")) | Q(key__in=seen.values("recommended"))
        shown = self.study.shown_works.order_by("pk")
        keys = list(shown.filter(is_seen).values_list("pk", flat=True))
        for start in range(0, len(keys), _ROWS_A_BATCH):
            batch = shown.filter(pk__in=keys[start : start + _ROWS_A_BATCH])
            yield from decode(columns(batch, as_text("record"))[0])

    def _published(self, response: Response) -> Response:
        design = self.study.design
        return response._replace(
            excluded=response.excluded and "yes",
            source="",
            started="",
            finished="",
            answers=publishing.public_answers(design, response.answers),
            judgments=[
                judged._replace(answers=publishing.public_answers(design, judged.answers))
                for judged in response.judgments
            ],
        )


def _judgments_of(keys: list[int]) -> dict[int, list[Judged]]:
    fields = ("participant", "round", "position", "paper", "recommended")
    owners, *plain, ranks, answers = columns(
        Judgment.objects.filter(participant__in=keys), *fields, as_text("ranks"), as_text("answers")
    )
    judgments = defaultdict(list)
    for owner, judged in zip(
        owners, map(Judged, *plain, decode(ranks), decode(answers)), strict=True
    ):
        judgments[owner].append(judged)
    return judgments


def _iso(moment: str | None) -> str:
    """Both databases write a time in UTC as "2030-12-31 23:59:59", and then a fraction."""
    return f"{moment[:10]}T{moment[11:19]}Z" if moment else ""
