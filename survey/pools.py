"""A study's pool: papers that several raters share, and that every arm can serve."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from django.utils.translation import gettext as _

from recommender import lists
from recommender.engine.algorithms.proximity import CoCitation
from recommender.engine.index import Index
from recommender.engine.ranking import Ranking, top
from recommender.messages import UserError
from recommender.models import IndexVersion
from recommender.progress import Progress
from survey.design import Arm, Design

_CANDIDATES_A_PLACE = 10
_MOST_TRIES = 2000
_WELL_CITED = 10


def short_arms(design: Design, rankings: Sequence[Ranking]) -> list[Arm]:
    """The arms with fewer recommendations than the study shows."""
    pairs = zip(design.arms, rankings, strict=True)
    return [arm for arm, ranking in pairs if len(ranking) < design.recommendations]


def make_pool(design: Design, version: IndexVersion, progress: Progress) -> list[str]:
    """The ids of the pool. Afterwards its lists are stored, so no participant waits for them."""
    lists.prepare(version, design.recommenders, progress)
    works = _named(design, version) if design.pool else _drawn(design, version, progress)
    return [version.index.catalogue[work].id for work in works]


def _named(design: Design, version: IndexVersion) -> list[int]:
    works = list(dict.fromkeys(map(version.index.identify, design.pool)))
    for work in works:
        paper = version.index.catalogue[work]
        if not paper.title:
            raise UserError(_("“%(id)s” has no title to show to participants.") % {"id": paper.id})
        if short := short_arms(design, lists.compute(version, design.recommenders, work)):
            details = {"arm": short[0].label, "count": design.recommendations, "title": paper.title}
            problem = _(
                "The arm “%(arm)s” has fewer than %(count)d recommendations for “%(title)s”. "
                "Take that paper out of the pool, or change the arm."
            )
            raise UserError(f"{problem % details} {_(short[0].recommender.remedy)}")
    return works


def _drawn(design: Design, version: IndexVersion, progress: Progress) -> list[int]:
    """Well-cited works, each as unlike the earlier ones as can be unless a topic was named."""
    index = version.index
    citations = index.graphs["all"].citers.sizes()
    waiting = _candidates(design, index)
    likeness = np.zeros(len(index.catalogue), np.float32)
    pool: list[int] = []
    failures: Counter[str] = Counter()
    while waiting and len(pool) < design.pool_size:
        progress(_("Choosing the pool"), len(pool), design.pool_size)
        best = waiting[: _CANDIDATES_A_PLACE * design.pool_size]
        merit = np.log(2 + citations[best]) / (0.1 + likeness[best])
        work = waiting.pop(0 if design.pool_search else int(merit.argmax()))
        short = short_arms(design, lists.compute(version, design.recommenders, work))
        failures.update(arm.label for arm in short)
        if not short:
            pool.append(work)
            similarity = index.content.combined(np.array([work]))
            likeness[: len(similarity)] = np.maximum(likeness[: len(similarity)], similarity)
    # Suggestions may be fewer than asked, but with under half of them hardly any paper would do.
    if len(pool) < design.pool_size / (2 if design.papers == "search" else 1):
        raise UserError(_why_too_few(design, len(pool), failures))
    return pool


def _candidates(design: Design, index: Index) -> list[int]:
    citations = index.graphs["all"].citers.sizes()
    if design.pool_search:
        found = index.search(design.pool_search, _MOST_TRIES)
        return sorted(found, key=lambda work: -min(int(citations[work]), _WELL_CITED))
    # Papers before citations, as every arm can use them and participants can read their abstracts.
    is_paper = np.arange(len(citations)) < index.summary.papers
    if all(isinstance(algorithm, CoCitation) for algorithm in design.recommenders):
        is_paper &= citations >= _WELL_CITED
    merit = (1 + citations + is_paper * citations.max()) * index.catalogue.titled
    return top(merit, _MOST_TRIES).works.tolist()


def _why_too_few(design: Design, found: int, failures: Counter[str]) -> str:
    problem = _("Papers for the pool that every arm can serve: %(found)d of %(wanted)d.") % {
        "found": found,
        "wanted": design.pool_size,
    }
    if not failures and not found:
        return _("No work of this library matches “%(topic)s”.") % {"topic": design.pool_search}
    if not failures:
        return " ".join([problem, _("Make the pool smaller, or search for a wider topic.")])
    short = sorted((a for a in design.arms if failures[a.label]), key=lambda a: -failures[a.label])
    blame = _("These arms fell short, the first most often: %(arms)s.") % {
        "arms": ", ".join(f"“{arm.label}”" for arm in short)
    }
    others = _("Or use other arms: pure-cbf and bm25 need only abstracts.")
    return f"{problem} {blame} {_(short[0].recommender.remedy)} {others}"
