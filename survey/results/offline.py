"""How a study's arms fared in the offline experiment on its library."""

from dataclasses import dataclass

from survey.models import Study


@dataclass(frozen=True)
class OfflineRank:
    arm: str
    rank: int  # among the study's arms
    hit_10: float
    evaluation: int


def offline_ranks(study: Study) -> list[OfflineRank]:
    """From the run that tried most of the arms with their own parameters; of equals, the latest."""
    arms = {arm.label: arm.recipe for arm in study.design.arms}
    best: list[OfflineRank] = []
    for evaluation in study.library.evaluations.defer("experiment"):
        if scores := evaluation.scores:
            tried = [
                (label, scores.algorithms[name].hit["10"])
                for name in scores.ranking
                for label, recipe in arms.items()
                if recipe == scores.algorithms[name].recipe
            ]
            if len(tried) > len(best):
                best = [
                    OfflineRank(arm, n, hit, evaluation.pk) for n, (arm, hit) in enumerate(tried, 1)
                ]
    return best
