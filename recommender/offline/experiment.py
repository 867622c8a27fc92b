"""An experiment: contenders and trials. Its folds are independent, so they can run anywhere."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, Self

import numpy as np

from recommender.engine.algorithms import (
    TECHLENS_ALGORITHMS,
    Algorithm,
    algorithm_class,
    make_algorithm,
)
from recommender.engine.index import Index
from recommender.engine.query import Query
from recommender.messages import UserError
from recommender.messages import gettext as _
from recommender.offline.trials import Split, Trials, draw_trials, read_trials
from recommender.progress import Progress, silent, tracked
from recommender.readers.files import single_source

MISSED, NO_LIST = 0, -1
MAX_CONTENDERS = 100


@dataclass(frozen=True)
class Experiment:
    contenders: dict[str, Algorithm]  # by label
    trials: Trials
    seed: int

    @classmethod
    def plan(
        cls,
        index: Index,
        algorithms: Sequence[str] = (),
        *,
        settings: Mapping[str, Sequence[Any]] | None = None,
        trials: Path | None = None,
        split: Split = "random",
        sample: int | None = None,
        seed: int = 0,
    ) -> Self:
        """`settings` holds values to try for each parameter. Every combination competes."""
        contenders = _contenders(
            algorithms or [a.name for a in TECHLENS_ALGORITHMS], settings or {}
        )
        chance = np.random.default_rng(seed)
        if trials:
            with single_source(trials) as source:
                chosen = read_trials(source, index)
        else:
            chosen = draw_trials(index, chance)
        if split == "time":
            chosen = chosen.by_time(index)
        return cls(contenders, chosen.sample(sample, chance) if sample else chosen, seed)

    def run_fold(self, index: Index, fold: int, progress: Progress = silent) -> list[list[int]]:
        """For each trial and contender: the hidden work's rank, MISSED or NO_LIST."""
        unseen = self.trials.unseen_in(fold, index)
        graphs = {scope: graph.without(unseen) for scope, graph in index.graphs.items()}
        algorithms = [a.module(type(a), year_filter=True) for a in self.contenders.values()]
        ranks = []
        for paper, hidden in tracked(self.trials.of_fold(fold), _("Running trials"), progress, 20):
            references = index.graphs["all"].references[paper]
            query = Query(index, graphs, np.array([paper]), references[references != hidden])
            ranks.append([_rank(algorithm, query, hidden) for algorithm in algorithms])
        return ranks

    def as_json(self) -> dict[str, Any]:
        arrays = (self.trials.folds, self.trials.papers, self.trials.hidden)
        return {
            "contenders": [[label, a.recipe] for label, a in self.contenders.items()],
            "trials": [self.trials.split, *(array.tolist() for array in arrays)],
            "seed": self.seed,
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        split, *arrays = stored["trials"]
        contenders = {label: make_algorithm(**recipe) for label, recipe in stored["contenders"]}
        return cls(contenders, Trials(split, *map(np.array, arrays)), stored["seed"])


def _rank(algorithm: Algorithm, query: Query, hidden: int) -> int:
    works = algorithm.recommend(query).works
    found = (works == hidden).nonzero()[0]
    return int(found[0]) + 1 if len(found) else MISSED if len(works) else NO_LIST


def _contenders(
    names: Sequence[str], settings: Mapping[str, Sequence[Any]]
) -> dict[str, Algorithm]:
    kinds = list(map(algorithm_class, names))
    for parameter in settings:
        if parameter == "year_filter":
            raise UserError(_("Offline, the year filter is always on."))
        if not any(parameter in kind.model_fields for kind in kinds):
            make_algorithm(names[0], {parameter: None})  # Raises, and lists what there is.
    contenders = {}
    for kind in kinds:
        own = {name: values for name, values in settings.items() if name in kind.model_fields}
        for values in product(*own.values()):
            chosen = dict(zip(own, values, strict=True))
            varied = [f"{name}={value}" for name, value in chosen.items() if len(own[name]) > 1]
            contenders[" ".join([kind.name, *varied])] = make_algorithm(kind.name, chosen)
            if len(contenders) > MAX_CONTENDERS:
                raise UserError(_("Compare at most %(most)d at a time.") % {"most": MAX_CONTENDERS})
    return contenders
