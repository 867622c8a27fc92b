"""What every algorithm has in common."""

from abc import abstractmethod
from functools import lru_cache
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field

from recommender.engine.arrays import Floats
from recommender.engine.index import Index
from recommender.engine.query import Query
from recommender.engine.ranking import Ranking
from recommender.messages import gettext_noop

MAX_DEPTH = 500


class Algorithm(BaseModel):
    """Its fields are its parameters. Forms, the API and the docs are made from them."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    name: ClassVar[str]
    summary: ClassVar[str]
    hybrid: ClassVar[bool] = False
    remedy: ClassVar[str] = gettext_noop("Import more papers, with their abstracts.")

    depth: int = Field(
        MAX_DEPTH, ge=1, le=MAX_DEPTH, description=gettext_noop("The length of the longest list.")
    )
    year_filter: bool = Field(
        default=False,
        description=gettext_noop("Leave out papers from a later year than the chosen one."),
    )

    @abstractmethod
    def score(self, query: Query) -> Floats:
        """A score for each paper, or for each work. Zero means never to recommend it."""

    def reach(self, index: Index) -> float:
        """The share of the library's papers that have what this algorithm works from."""
        return index.summary.with_abstract / index.summary.papers

    @property
    def recipe(self) -> dict[str, Any]:
        """All that is needed to make this algorithm again, defaults included."""
        return {"name": self.name, "parameters": self.model_dump(mode="json")}

    def recommend(self, query: Query) -> Ranking:
        """The list, computed once for a query however many hybrids ask for it."""
        ranking = query.lists.get(self)
        if ranking is None:
            scores = self.score(query)
            ranking = query.best(scores, self.depth, year_filter=self.year_filter)
            query.lists[self] = ranking
        return ranking

    @lru_cache(maxsize=1024)  # noqa: B019 - algorithms are small immutable values
    def module(self, kind: type["Algorithm"], **changes: Any) -> "Algorithm":
        """Another algorithm, with the parameters that it shares with this one."""
        shared = {name: value for name, value in self if name in kind.model_fields}
        return kind(**shared | changes)
