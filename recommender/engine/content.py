"""Content-based filtering: the cosine of TF-IDF vectors of title and abstract."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Self

import numpy as np

from recommender.engine.arrays import Floats, Integers, Rows
from recommender.engine.kernels import add_dense_rows, add_rows
from recommender.engine.ranking import Ranking, top

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# A term in more than this share of papers is added up faster as a dense row.
_COMMON_SHARE = 1 / 12
_REMEMBERED_PAPERS = 120_000


@dataclass(frozen=True)
class Content:
    """Terms are numbered from the most common down. `common` holds the first, `rare` the rest."""

    counts: Rows
    idf: Floats
    common: Floats
    rare: Rows

    @classmethod
    def of(cls, counts: "csr_array") -> Self:
        papers, terms = counts.shape
        frequency = np.bincount(counts.indices, minlength=terms)
        order = np.argsort(-frequency, kind="stable")
        counts.indices = np.argsort(order).astype(np.int32)[counts.indices]
        idf = (np.log((1 + papers) / (1 + frequency[order])) + 1).astype(np.float32)

        weights = counts.T.tocsr()
        weights.data = _weigh(weights.data, np.repeat(idf, frequency[order]))
        lengths = np.sqrt(np.bincount(weights.indices, np.square(weights.data), papers))
        weights.data /= lengths.astype(np.float32)[weights.indices]
        common = int((frequency > _COMMON_SHARE * papers).sum())
        return cls(Rows.of(counts), idf, weights[:common].toarray(), Rows.of(weights[common:]))

    def terms_of(self, works: Integers) -> tuple[Integers, Floats]:
        """The terms of the works' texts taken as one, and their counts."""
        papers = works[works < len(self.counts)]
        counts = add_rows(np.zeros(len(self.idf), np.float32), self.counts, papers)
        terms = (counts > 0).nonzero()[0]
        return terms, counts[terms]

    def combined(self, works: Integers) -> Floats:
        """Every paper's similarity to the works' texts taken as one."""
        terms, counts = self.terms_of(works)
        weights = _weigh(counts, self.idf[terms])
        weights /= np.sqrt(np.square(weights).sum())
        split = terms.searchsorted(len(self.common))
        scores = np.zeros(len(self.counts), np.float32)
        add_dense_rows(scores, self.common, terms[:split], weights[:split])
        return add_rows(scores, self.rare, terms[split:] - len(self.common), weights[split:])

    def separated(self, works: Integers, weights: Floats, similar: int) -> Floats:
        """Every paper's largest weight x similarity, over each work's `similar` closest papers."""
        scores = np.zeros(len(self.counts), np.float32)
        if closest := [self.closest(work, similar) for work in works.tolist()]:
            weighted = np.concatenate([found.scores for found in closest])
            weighted *= weights.repeat([len(found) for found in closest])
            np.maximum.at(scores, np.concatenate([found.works for found in closest]), weighted)
        return scores

    @cached_property
    def closest(self) -> Callable[[int, int], Ranking]:
        """The papers most like a work. Remembered, as well-cited works are asked for often."""

        @lru_cache(maxsize=_REMEMBERED_PAPERS)
        def closest(work: int, count: int) -> Ranking:
            if work >= len(self.counts):
                return top(np.zeros(0), count)
            scores = self.combined(np.array([work]))
            scores[work] = 0
            return top(scores, count)

        return closest


def _weigh(counts: Floats, idf: Floats) -> Floats:
    weights: Floats = (1 + np.log(counts)) * idf
    return weights
