"""What an algorithm is asked, and the rules that every list obeys."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from recommender.engine.arrays import Flags, Integers
from recommender.engine.graph import Graph
from recommender.engine.index import Index
from recommender.engine.ranking import Ranking
from recommender.engine.sight import Sight


@dataclass
class Query:
    """The active works and their known references."""

    sight: Sight
    active: Integers
    known: Integers
    lists: dict[Hashable, Ranking] = field(default_factory=dict)  # shared between algorithms

    @classmethod
    def about(cls, index: Index, works: Sequence[int]) -> Self:
        return cls.seen_by(Sight.of_all(index), works)

    @classmethod
    def seen_by(cls, sight: Sight, works: Sequence[int]) -> Self:
        active = np.unique(works)
        return cls(sight, active, sight.graphs["all"].cited_by(active))

    @property
    def index(self) -> Index:
        return self.sight.index

    @property
    def graphs(self) -> Mapping[str, Graph]:
        return self.sight.graphs

    @cached_property
    def profile(self) -> Integers:
        """The active works and the known references together."""
        return distinct(self.active, self.known)

    def eligible(self, *, year_filter: bool) -> Flags:
        """The works that may be recommended."""
        return self._eligible_at_the_time if year_filter else self._eligible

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
