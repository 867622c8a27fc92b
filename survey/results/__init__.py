"""What a study found. The console, `analyse`, the API and the report all show one `Results`."""

from dataclasses import dataclass

from survey.models import Participant, Study
from survey.results.agreements import QuestionAgreement, agreements
from survey.results.attendance import Attendance, attendance
from survey.results.dataset import Dataset
from survey.results.distributions import Distribution, distributions
from survey.results.groups import groups_by
from survey.results.measures import measures
from survey.results.offline import OfflineRank, offline_ranks
from survey.results.outcomes import Outcome, outcome


@dataclass(frozen=True)
class Subgroup:
    code: str
    label: str
    participants: int
    outcomes: list[Outcome]
    distributions: list[Distribution]


@dataclass(frozen=True)
class Results:
    study: str
    simulated: bool
    participants: int  # completers who were not excluded: those who are analysed
    papers: int
    attendance: Attendance
    outcomes: list[Outcome]  # the primary one first
    distributions: list[Distribution]
    agreement: list[QuestionAgreement]
    offline: list[OfflineRank]
    split_by: str
    subgroups: list[Subgroup]


def analyse(
    study: Study, *, simulated: bool = False, by: str = "", public: bool = False
) -> Results:
    kind = Participant.kind_for(simulated)
    data = Dataset.load(study, kind, public=public)
    all_measures = measures(data)
    subgroups = [
        Subgroup(
            code,
            label,
            int(members.sum()),
            [outcome(data, measure, members) for measure in all_measures],
            distributions(data, members),
        )
        for code, label, members in (groups_by(data, by) if by else [])
    ]
    return Results(
        study=study.slug,
        simulated=simulated,
        participants=len(data.people),
        papers=data.paper_count,
        attendance=attendance(study, kind),
        outcomes=[outcome(data, measure) for measure in all_measures],
        distributions=distributions(data),
        agreement=agreements(data),
        offline=offline_ranks(study),
        split_by=by,
        subgroups=subgroups,
    )
