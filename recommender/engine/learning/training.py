"""Training: the library plays the offline experiment with itself, inside what the sight shows."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from recommender.engine.arrays import Flags, Floats, Integers
from recommender.engine.learning.signals import candidates_and_signals, plain_merit
from recommender.engine.query import Query
from recommender.engine.sight import Sight
from recommender.messages import gettext as _
from recommender.progress import Progress

FEWEST_REFERENCES = 2
_FEWEST_EXAMPLES = 20
_INNER_FOLDS = 20
_RECENT_YEARS = 8
_DRAWS_A_PAPER = 10
_SHARE_WITHOUT_REFERENCES = 0.05  # so that it learns to serve a paper that has none
_STRONG_RIVALS, _SHARE_OF_WEAK_RIVALS = 25, 0.15
_SETTINGS = {
    "max_delta_step": 2,
    "learning_rate": 0.05,
    "num_leaves": 31,
    "min_data_in_leaf": 100,
    "feature_fraction": 0.25,
    "lambda_l2": 30,
    "max_bin": 63,
    "num_threads": 1,  # Folds already use every core, and one thread gives the same model anywhere.
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}


def train(sight: Sight, examples: int, trees: int, seed: int, progress: Progress) -> Any:
    """A LightGBM booster, or None if the sight shows too few citations to learn from."""
    import lightgbm

    chance = np.random.default_rng(seed)
    rows, labels, offsets = [], [], []
    for done, (query, hidden) in enumerate(_puzzles(sight, examples, chance)):
        progress(_("Making examples from citations"), done, examples)
        found, signals = candidates_and_signals(query, year_filter=True)
        if (is_right := found == hidden).any():
            # Most weak rivals are left out, and those that stay stand in for them.
            is_strong = (-plain_merit(signals)).argsort().argsort() < _STRONG_RIVALS
            odds = np.where(is_strong | is_right, 1, _SHARE_OF_WEAK_RIVALS)
            kept = chance.random(len(found)) < odds
            rows.append(signals[kept])
            labels.append(is_right[kept])
            offsets.append(-np.log(odds[kept]))
    if len(rows) < _FEWEST_EXAMPLES:
        return None
    sizes, right = np.array(list(map(len, rows))), np.concatenate(labels)
    data = lightgbm.Dataset(np.concatenate(rows), right, init_score=np.concatenate(offsets))

    def softmax_loss(merit: Floats, data: Any) -> tuple[Floats, Floats]:
        """The gradient and curvature of minus the log of the right candidate's chance."""
        odds = np.exp(merit)
        chances = odds / np.add.reduceat(odds, sizes.cumsum() - sizes).repeat(sizes)
        return chances - right, chances * (1 - chances)

    def report(state: Any) -> None:
        progress(_("Training"), state.iteration, trees)

    return lightgbm.train(
        _SETTINGS | {"seed": seed, "objective": softmax_loss}, data, trees, callbacks=[report]
    )


def _puzzles(sight: Sight, count: int, chance: np.random.Generator) -> Iterator[tuple[Query, int]]:
    """Papers with one reference hidden, each seen without its own list, as a trial is."""
    graph = sight.graphs["papers"]
    is_usable = np.isfinite(graph.sizes) & (graph.sizes >= FEWEST_REFERENCES)
    years = sight.index.catalogue.years[: len(is_usable)]
    if sight.by_time:
        is_usable &= years > years[is_usable].max(initial=0) - _RECENT_YEARS
    draws = [
        (paper, hidden, turn)
        for paper in chance.permutation(is_usable.nonzero()[0])[:count].tolist()
        for turn, hidden in enumerate(
            chance.permutation(graph.references[paper])[:_DRAWS_A_PAPER].tolist()
        )
    ]
    chosen = np.array(sorted(draws, key=lambda draw: draw[2])[:count], np.int64).reshape(-1, 3)
    folds: Integers = years if sight.by_time else chance.integers(_INNER_FOLDS, size=len(years))
    for fold in np.unique(folds[chosen[:, 0]]):
        unseen: Flags = folds >= fold if sight.by_time else folds == fold
        inner = replace(
            sight, unseen=unseen if sight.unseen is None else unseen | sight.unseen, fitted={}
        )
        for paper, hidden, _turn in chosen[folds[chosen[:, 0]] == fold].tolist():
            references = sight.index.graphs["all"].references[paper]
            is_known = (references != hidden) & (chance.random() > _SHARE_WITHOUT_REFERENCES)
            yield Query(inner, np.array([paper]), references[is_known]), hidden
