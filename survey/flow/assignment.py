"""Drawing an arm, and laying out the recommendations that a participant will see."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence

import msgspec
from django.db.models import Count, Q

from recommender import lists, quick_rows
from recommender.engine.ranking import Ranking
from survey.design import Arm
from survey.models import Judgment, Participant, ShownWork, Study

# Not seeded: nobody should be able to foresee the next arm.
chance: random.Random = random.SystemRandom()

Lists = Mapping[int, Sequence[Ranking]]
"""For each paper, by its number in the index, the list of each of the study's arms."""


def least_filled(arms: Sequence[Arm], counts: Mapping[str, tuple[int, int]]) -> list[Arm]:
    """The arms furthest below their share: overall first, then for the paper in hand."""

    def fill(arm: Arm) -> tuple[float, ...]:
        # Counting from a half, as Sainte-Laguë does, favours neither light nor heavy arms.
        return tuple(round((n + 0.5) / arm.weight, 9) for n in counts.get(arm.label, (0, 0)))

    lowest = min(map(fill, arms))
    return [arm for arm in arms if fill(arm) == lowest]


def assign(participant: Participant, papers: Lists) -> None:
    """The caller holds the study's lock, so simultaneous arrivals are counted one by one."""
    study = participant.study
    if study.design.comparison == "between":
        participant.arm = chance.choice(least_filled(study.design.arms, _counts(participant))).label
        quick_rows.update(Participant, {"arm": participant.arm}, id=participant.pk)
    catalogue = study.pinned.index.catalogue
    for round_, paper in enumerate(chance.sample(list(papers), len(papers))):
        proposed = _proposed(participant, papers[paper])
        works = {number: catalogue[number] for number in (paper, *proposed)}
        judgments = [
            {
                "participant": participant.pk,
                "round": round_,
                "position": position,
                "paper": works[paper].id,
                "recommended": works[number].id,
                "ranks": proposed[number],
            }
            for position, number in enumerate(chance.sample(list(proposed), len(proposed)), 1)
        ]
        quick_rows.insert(Judgment, judgments)
        shown = [
            {"study": study.pk, "key": work.id, "record": msgspec.to_builtins(work)}
            for work in works.values()
        ]
        quick_rows.insert(ShownWork, shown, if_new=True)


def assign_pool(participant: Participant) -> None:
    study = participant.study
    papers = {}
    for number in map(study.pinned.index.identify, study.pool):
        rankings = lists.stored(study.pinned, study.design.recommenders, number)
        if rankings is None:
            raise LookupError(f"The lists of the pool of {study} were not stored at its opening.")
        papers[number] = rankings
    assign(participant, papers)


def _counts(participant: Participant) -> dict[str, tuple[int, int]]:
    """Previews and simulations are balanced among themselves, and take no real place."""
    study: Study = participant.study
    peers = study.participants.filter(Participant.holding_a_place(study), kind=participant.kind)
    rows = peers.values_list("arm").annotate(
        overall=Count("*"), same_paper=Count("arm", filter=Q(paper=participant.paper))
    )
    return {arm: (overall, same_paper) for arm, overall, same_paper in rows}


def _proposed(participant: Participant, rankings: Sequence[Ranking]) -> dict[int, dict[str, int]]:
    """For each work to be shown, its rank in each arm that is credited with it."""
    design = participant.study.design
    proposed: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for arm, ranking in zip(design.arms, rankings, strict=True):
        if design.comparison == "within" or arm.label == participant.arm:
            for rank, work in enumerate(ranking.works[: design.recommendations].tolist(), 1):
                proposed[work][arm.label] = rank
    return proposed
