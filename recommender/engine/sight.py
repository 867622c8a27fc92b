"""The part of a library that algorithms may see."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from recommender.engine.arrays import Flags
from recommender.engine.graph import Graph
from recommender.engine.index import Index
from recommender.progress import Progress, silent


@dataclass(frozen=True)
class Sight:
    """Online, everything. In an offline fold, all but the reference lists of the `unseen` papers.

    Algorithms read citations from `graphs`, never from the index, so no trial can see its answer.
    """

    index: Index
    unseen: Flags | None = None
    by_time: bool = False  # whether the unseen are all papers from some year on
    progress: Progress = silent
    fitted: dict[Hashable, Any] = field(default_factory=dict)  # what was learned from this sight

    @staticmethod
    @lru_cache(maxsize=8)
    def of_all(index: Index) -> "Sight":
        return Sight(index)

    @cached_property
    def graphs(self) -> dict[str, Graph]:
        graphs, unseen = self.index.graphs, self.unseen
        return (
            graphs if unseen is None else {scope: g.without(unseen) for scope, g in graphs.items()}
        )
