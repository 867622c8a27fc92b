"""Lists, computed once for an index version, an algorithm with its parameters, and a work."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

import numpy as np
from django.utils import timezone

from recommender import index_store, jobs, quick_rows
from recommender.engine.algorithms import Algorithm, make_algorithm
from recommender.engine.query import Query
from recommender.engine.ranking import Ranking
from recommender.messages import UserError
from recommender.models import IndexVersion, Job, RankedList
from recommender.progress import Progress, silent

_FAILURE_IS_NEWS_FOR = timedelta(seconds=10)
_WORKS, _SCORES = np.dtype("<i4"), np.dtype("<f4")


def stored(
    version: IndexVersion, algorithms: Sequence[Algorithm], work: int
) -> list[Ranking] | None:
    """Each algorithm's list, or None if any is still to be computed."""
    found = _stored(version, work)
    if any(_digest(algorithm) not in found for algorithm in algorithms):
        return None
    return [found[_digest(algorithm)] for algorithm in algorithms]


def request(
    version: IndexVersion, algorithms: Sequence[Algorithm], work: int, since: datetime | None = None
) -> Job:
    """Have a worker compute the lists. Asking again while it does gives the same job."""
    arguments = {"version": version.pk, "recipes": [a.recipe for a in algorithms], "work": work}
    queue = Job.Queue.PLUGINS if any(a.is_plugin for a in algorithms) else Job.Queue.LISTS
    if not all(index_store.holds(version.digest, a.kept_as) for a in algorithms if a.kept_as):
        queue = Job.Queue.BULK  # A model must be trained first, and other lists must not wait.
    return jobs.submit(compute_lists, arguments, since=since, queue=queue)


def fetch(
    version: IndexVersion,
    algorithms: Sequence[Algorithm],
    work: int,
    patience: float,
    since: datetime | None = None,
) -> list[Ranking] | None:
    """For requests: the lists, if a worker has them in `patience` seconds. Raises if it fails."""
    if rankings := stored(version, algorithms, work):
        return rankings
    since = since or timezone.now() - _FAILURE_IS_NEWS_FOR
    job = jobs.wait(request(version, algorithms, work, since), patience)
    if job.state == Job.State.FAILED:
        raise UserError(job.error)
    return stored(version, algorithms, work)


def prepare(
    version: IndexVersion, algorithms: Sequence[Algorithm], progress: Progress = silent
) -> None:
    """Train or embed what has not been, on any machine, and share it with the others."""
    index = version.index
    for algorithm in algorithms:
        algorithm.check(index)
        if (name := algorithm.kept_as) and not index_store.fetch(version.digest, name):
            index_store.share(version.digest, algorithm.prepare(index, progress))


def compute(
    version: IndexVersion, algorithms: Sequence[Algorithm], work: int, progress: Progress = silent
) -> list[Ranking]:
    """For workers and commands. A request calls `fetch` instead."""
    found = _stored(version, work)
    prepare(version, algorithms, progress)
    query = Query.about(version.index, [work])
    fresh = {_digest(a): a.recommend(query) for a in algorithms if _digest(a) not in found}
    rows = [
        {
            "version": version.pk,
            "work": work,
            "recipe": recipe,
            "works": ranking.works.astype(_WORKS).tobytes(),
            "scores": ranking.scores.astype(_SCORES).tobytes(),
        }
        for recipe, ranking in fresh.items()
    ]
    quick_rows.insert(RankedList, rows, if_new=True)
    return [(found | fresh)[_digest(algorithm)] for algorithm in algorithms]


@jobs.task(Job.Queue.LISTS)
def compute_lists(progress: Progress, version: int, recipes: list[Any], work: int) -> None:
    algorithms = [make_algorithm(**recipe) for recipe in recipes]
    compute(quick_rows.select(IndexVersion, id=version)[0], algorithms, work, progress)


def _stored(version: IndexVersion, work: int) -> dict[str, Ranking]:
    return {
        row.recipe: Ranking(np.frombuffer(row.works, _WORKS), np.frombuffer(row.scores, _SCORES))
        for row in quick_rows.select(RankedList, version=version.pk, work=work)
    }


@lru_cache(maxsize=1024)
def _digest(algorithm: Algorithm) -> str:
    return jobs.digest(algorithm.recipe)
