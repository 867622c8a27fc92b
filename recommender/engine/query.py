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
        active = np.array(sorted(set(works)), np.int64)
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

    def best(self, scores: Floats, count: int, *, year_filter: bool) -> Ranking:
        eligible = self.eligible(year_filter=year_filter)
        if year_filter or len(scores) > self.index.summary.papers:
            return top(scores * eligible[: len(scores)], count)
        # Only the profile is barred, so a few more than wanted spare a pass over every score.
        found = top(scores, count + len(self.active) + len(self.known))
        works = found.works[eligible[found.works]][:count]
        return Ranking(works, scores[works])

    def eligible(self, *, year_filter: bool) -> Flags:
        """The works that may be recommended."""
        return self._eligible_at_the_time if year_filter else self._eligible

    @cached_property
    def _eligible(self) -> Flags:
        eligible = self.index.catalogue.titled.copy()
        eligible[self.active] = eligible[self.known] = False
        return eligible

    @cached_property
    def _eligible_at_the_time(self) -> Flags:
        years = self.index.catalogue.years
        year = years[self.active].max()
        return self._eligible & (years <= year) if year else self._eligible


def distinct(first: Integers, second: Integers) -> Integers:
    """The union of two short lists of works; on so few, a set is quicker than `np.union1d`."""
    return np.array(sorted({*first.tolist(), *second.tolist()}), np.int64)
