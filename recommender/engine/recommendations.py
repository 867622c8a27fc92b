"""Lists as people read them: by id and title, not by number."""

from collections.abc import Sequence
from dataclasses import dataclass

from recommender.engine.algorithms import Algorithm
from recommender.engine.index import Index
from recommender.engine.query import Query
from recommender.engine.ranking import Ranking
from recommender.messages import UserError
from recommender.messages import gettext as _


@dataclass(frozen=True)
class Recommendation:
    rank: int
    id: str
    title: str
    year: int | None
    authors: tuple[str, ...]
    score: float


def recommend(
    index: Index, papers: Sequence[str], algorithm: Algorithm, count: int
) -> list[Recommendation]:
    """`papers` are ids, DOIs or titles. Several make one profile."""
    if not papers or count < 1:
        raise UserError(_("Name at least one paper, and ask for at least one recommendation."))
    query = Query.about(index, [index.identify(name) for name in papers])
    return described(index, algorithm.recommend(query), count)


def described(index: Index, ranking: Ranking, count: int) -> list[Recommendation]:
    works = map(index.catalogue.__getitem__, ranking.works[:count].tolist())
    return [
        Recommendation(rank, work.id, work.title, work.year, work.authors, float(str(score)))
        for rank, (work, score) in enumerate(zip(works, ranking.scores, strict=False), 1)
    ]
