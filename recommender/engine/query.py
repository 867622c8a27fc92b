"""What an algorithm is asked, and the rules that every list obeys."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from recommender.engine.arrays import Flags, Floats, Integers
from recommender.engine.graph import Graph
from recommender.engine.index import Index
from recommender.engine.ranking import Ranking, top


@dataclass
class Query:
    """The active works and their known references.

    Algorithms read citations from `graphs`, never from the index: an offline trial passes
    graphs from which its own fold is hidden.
    """

    index: Index
    graphs: Mapping[str, Graph]
    active: Integers
    known: Integers
    lists: dict[Hashable, Ranking] = field(default_factory=dict)  # shared between algorithms

    @classmethod
    def about(cls, index: Index, works: Sequence[int]) -> Self:
        active = np.unique(works)
        return cls(index, index.graphs, active, index.graphs["all"].cited_by(active))

    @cached_property
    def profile(self) -> Integers:
        """The active works and the known references together."""
        return distinct(self.active, self.known)

    def best(self, scores: Floats, count: int, *, year_filter: bool) -> Ranking:
        """The best of the works that may be recommended."""
        eligible = self._eligible_at_the_time if year_filter else self._eligible
        return top(scores.astype(np.float32, copy=False) * eligible[: len(scores)], count)

    @cached_property
    def _eligible(self) -> Flags:
        eligible = self.index.catalogue.titled.copy()
        eligible[self.profile] = False
        return eligible

    @cached_property
    def _eligible_at_the_time(self) -> Flags:
        years = self.index.catalogue.years
        year = years[self.active].max()
        return self._eligible & (years <= year) if year else self._eligible


def distinct(first: Integers, second: Integers) -> Integers:
    """The union of two short lists of works; on so few, a set is quicker than `np.union1d`."""
    return np.array(sorted({*first.tolist(), *second.tolist()}), np.int64)
