"""Who started, who finished and who dropped out, in each arm."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import Count, ExpressionWrapper, Q
from django.db.models.fields import BooleanField

from survey.models import Participant, Study


@dataclass(frozen=True)
class ArmAttendance:
    arm: str  # blank for those who have none: not yet drawn, or shown merged lists
    started: int
    completed: int
    active: int
    dropped_out: int
    excluded: int

    @property
    def drop_out_rate(self) -> float | None:
        settled = self.completed + self.dropped_out
        return self.dropped_out / settled if settled else None


@dataclass(frozen=True)
class Attendance:
    started: int
    completed: int
    withdrew: int
    arms: list[ArmAttendance]


def attendance(study: Study, kind: Participant.Kind) -> Attendance:
    is_excluded = ExpressionWrapper(~Q(excluded_because=""), BooleanField())
    people = study.participants.filter(kind=kind)
    rows = people.values_list("arm", Participant.status_in(study), is_excluded).annotate(
        Count("pk")
    )
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    if study.design.comparison == "between":
        counts.update({arm.label: Counter() for arm in study.design.arms})
    for arm, status, excluded, count in rows:
        settled_as = status if status in ("completed", "active") else "dropped_out"
        counts[arm].update({"started": count, settled_as: count, "excluded": count * excluded})
    arms = [
        ArmAttendance(
            arm, n["started"], n["completed"], n["active"], n["dropped_out"], n["excluded"]
        )
        for arm, n in counts.items()
    ]
    return Attendance(
        started=sum(arm.started for arm in arms),
        completed=sum(arm.completed for arm in arms),
        withdrew=study.withdrawals if kind == Participant.Kind.REAL else 0,
        arms=arms,
    )
