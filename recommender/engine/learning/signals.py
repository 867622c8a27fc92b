"""What speaks for each paper as a missing reference. All citations are read through the sight."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender.engine.arrays import Floats, Integers, Rows
from recommender.engine.graph import Graph
from recommender.engine.kernels import add_rows
from recommender.engine.query import Query
from recommender.engine.ranking import top
from recommender.engine.sight import Sight

# How many candidates each signal puts forward.
_CANDIDATES = {
    "blend_votes": 150,
    "loose_regression": 60,
    "rare_votes": 80,
    "walk": 50,
    "text": 50,
    "profile_text": 40,
    "text_votes": 40,
    "author_votes": 30,
    "cited_by_known": 30,
    "citer_votes": 30,
    "authors": 15,
    "coupling": 20,
}
_MOST_REFERENCES_ALONE = 40
_MOST_CITERS = 300
_REGRESSED_NEIGHBOURS = 150


@dataclass(frozen=True)
class _Counts:
    """What does not depend on the query."""

    visible: Floats  # one for each paper whose reference list may be read
    citations: Floats  # of each work
    rarity: Floats
    author_rarity: Floats

    @classmethod
    def of(cls, sight: Sight) -> Self:
        if "counts" not in sight.fitted:
            citations = sight.graphs["all"].citation_counts()
            written = sight.index.authors.citers.sizes()
            visible = np.isfinite(sight.graphs["all"].sizes).astype(np.float32)
            sight.fitted["counts"] = cls(
                visible, citations, 1 / np.log(2 + citations), 1 / np.log(2 + written)
            )
        return sight.fitted["counts"]


def candidates_and_signals(query: Query, *, year_filter: bool) -> tuple[Integers, Floats]:
    """The papers worth ranking, and a row of numbers for each."""
    counts, papers = _Counts.of(query.sight), query.index.summary.papers
    signals = _signals(query, counts)
    eligible = query.eligible(year_filter=year_filter)[:papers]
    found = np.unique(
        np.concatenate([top(signals[name] * eligible, n).works for name, n in _CANDIDATES.items()])
    )
    if not len(found):
        return found, np.zeros((0, 0))
    citations = counts.citations[found]
    scores = np.array(
        [*(signal[found] for signal in signals.values()), *_closest_pairs(query, counts, found)]
    )
    years = query.index.catalogue.years.astype(np.float32)
    year = years[query.active].max()
    age = np.where((years[found] > 0) & (year > 0), np.maximum(year - years[found], 0), np.nan)
    known = query.known[query.known < papers]
    plain = [
        age,
        citations,
        citations / (1 + age),
        query.graphs["papers"].sizes[found].clip(max=1000),
        years[found] - (np.median(years[known]) if len(known) else year),
        *(
            signals[name][found] / (1 + citations)
            for name in ("blend_votes", "rare_votes", "text_votes", "walk", "citer_votes")
        ),
        *(
            np.full(len(found), size)
            for size in (len(known), len(query.known), counts.citations[query.active].sum())
        ),
    ]
    relative = scores / np.maximum(scores.max(axis=1, keepdims=True), 1e-12)
    return found, np.vstack([relative, scores, plain]).T.astype(np.float32)


def plain_merit(signals: Floats) -> Floats:
    """An order without a model: the sum of the first signals, each relative to its best."""
    return signals[:, :16].sum(axis=1)


def _sum(matrix: Rows, width: int, rows: Integers, weights: Floats | None = None) -> Floats:
    return add_rows(np.zeros(width, np.float32), matrix, rows, weights)


def _signals(query: Query, counts: _Counts) -> dict[str, Floats]:
    index, graph, everything = query.index, query.graphs["papers"], query.graphs["all"]
    papers = index.summary.papers
    known, active = query.known[query.known < papers], query.active[query.active < papers]
    voters = counts.visible.copy()
    voters[active] = 0

    def votes(similarity: Floats, count: int, power: float = 1) -> Floats:
        nearest = top(similarity * voters, count)
        return _sum(graph.references, papers, nearest.works, nearest.scores**power)

    def overlap(scope: Graph, works: Integers, weights: Floats) -> Floats:
        return _sum(scope.citers, papers, works, weights) / np.sqrt(scope.sizes)

    def by_authors_of(works: Integers) -> Floats:
        names = index.authors.cited_by(works)
        return _sum(index.authors.citers, papers, names, counts.author_rarity[names])

    rarity = counts.rarity[query.known]
    shared = _sum(graph.citers, papers, known) * counts.visible
    rare = overlap(graph, known, counts.rarity[known] ** 2)
    coupling = overlap(everything, query.known, rarity**2) / np.sqrt(rarity @ rarity + 1e-9)
    text, profile_text = index.content.combined(query.active), index.content.combined(query.profile)
    authors = by_authors_of(active)
    citers = _sum(everything.citers, papers, query.active) * counts.visible
    years = index.catalogue.years[:papers]
    contemporary = 1 / (
        1 + np.abs(years - index.catalogue.years[query.active].max(), dtype=np.float32) / 2
    )
    blend = (
        _scaled(coupling) + 0.7 * text + 0.4 * profile_text + 0.2 * _scaled(authors)
    ) * np.sqrt(contemporary)
    blend_votes = votes(blend, 100, 4)
    likely = top(blend_votes, 10)
    loose, tight = _regressed(query, counts, top(blend * voters, _REGRESSED_NEIGHBOURS).works, text)
    return {
        "loose_regression": loose,
        "tight_regression": tight,
        "cites_citers": _sum(graph.citers, papers, citers.nonzero()[0][:200]) * counts.visible,
        "votes": graph.votes(known, query.active, 50).astype(np.float32),
        "rare_votes": votes(rare, 100, 2),
        "nearest_votes": votes(coupling, 10, 3),
        "coupling_votes": votes(coupling * contemporary, 50, 2),
        "blend_votes": blend_votes,
        "near_blend_votes": votes(blend, 8, 2),
        "product_votes": votes(coupling * text, 50),
        "text_votes": votes(text, 50, 2),
        "profile_votes": votes(profile_text, 50, 4),
        "author_votes": votes(authors * (0.1 + text + _scaled(coupling)), 30),
        "citer_votes": votes(citers / np.sqrt(graph.sizes) * (0.1 + _scaled(coupling)), 200),
        # A random walk: to a known reference, to a paper that cites it, to one of its references.
        "walk": votes(
            _sum(graph.citers, papers, known, 1 / (1 + counts.citations[known])) / graph.sizes, 1000
        ),
        "cited_by_known": _sum(graph.references, papers, known, counts.visible[known]),
        "cited_by_close_known": _sum(
            graph.references, papers, known, (text * voters)[known] / np.sqrt(graph.sizes[known])
        ),
        "cites_likely": _sum(graph.citers, papers, likely.works, _scaled(likely.scores))
        * counts.visible,
        "cites_known": shared,
        "cites_active": citers,
        "coupling": coupling,
        "text": text,
        "profile_text": profile_text,
        "closest_text": index.content.separated(
            known[:_MOST_REFERENCES_ALONE],
            np.ones(len(known), np.float32)[:_MOST_REFERENCES_ALONE],
            80,
        ),
        "authors": authors,
        "known_authors": by_authors_of(known),
        "recent_citations": _recent_citations(query, counts),
    }


def _regressed(query: Query, counts: _Counts, neighbours: Integers, text: Floats) -> list[Floats]:
    """Votes weighted by ridge regression, so that near-copies among the neighbours count once."""
    graph, papers = query.graphs["all"], len(counts.visible)
    lists = [graph.references[paper] for paper in neighbours.tolist()]
    works, column, times = np.unique(
        np.concatenate([query.known, *lists]), return_inverse=True, return_counts=True
    )
    row = np.arange(len(lists) + 1).repeat([len(query.known), *map(len, lists)])
    weights = counts.rarity[works][column]
    weights /= np.sqrt(np.bincount(row, weights**2))[row]
    # A work in only one list adds nothing to any product of two.
    is_shared, shared = times[column] > 1, (times > 1).cumsum()
    cites = np.zeros((len(lists) + 1, shared.max(initial=0) + 1), np.float32)
    cites[row[is_shared], shared[column[is_shared]]] = weights[is_shared]
    products = cites @ cites.T
    np.fill_diagonal(products, 1)
    target, sizes = products[1:, 0] + 0.3 * text[neighbours], np.sqrt(graph.sizes[neighbours])
    fits = (
        np.linalg.solve(products[1:, 1:] + ridge * np.eye(len(lists)), target) for ridge in (5, 0.5)
    )
    return [
        _sum(query.graphs["papers"].references, papers, neighbours, fit / sizes) for fit in fits
    ]


def _scaled(values: Floats) -> Floats:
    return values / max(values.max(initial=0), 1e-12)


def _recent_citations(query: Query, counts: _Counts) -> Floats:
    """From papers of the active one's year and the two on either side."""
    year = int(query.index.catalogue.years[query.active].max())
    key = ("recent citations", year)
    if key not in query.sight.fitted:
        graph = query.graphs["papers"]
        is_far = np.abs(query.index.catalogue.years[: len(counts.visible)] - year) > 2
        query.sight.fitted[key] = graph.without(is_far).citation_counts()
    return query.sight.fitted[key]


def _closest_pairs(query: Query, counts: _Counts, found: Integers) -> list[Floats]:
    """How much each candidate goes with single known references: at most, and in all."""
    graph = query.graphs["papers"]
    rarest = query.known[counts.citations[query.known].argsort(kind="stable")]
    rarest = rarest[counts.citations[rarest] > 0][:_MOST_REFERENCES_ALONE]
    together = np.zeros((len(rarest) + 1, len(found)), np.float32)
    for row, work in enumerate(rarest.tolist()):
        citers = query.graphs["all"].citers[work]
        citers = citers[(counts.visible[citers] > 0) & (citers != query.active[0])][-_MOST_CITERS:]
        together[row] = _sum(graph.references, len(graph.sizes), citers)[found]
    theirs, own = (
        np.append(counts.citations[rarest], 0).clip(max=_MOST_CITERS)[:, None] + 1,
        counts.citations[found] + 1,
    )
    cosine = together / np.sqrt(theirs * own)
    return [
        cosine.max(axis=0),
        cosine.sum(axis=0),
        np.square(cosine).sum(axis=0),
        (together / theirs).max(axis=0),
        (together / theirs).sum(axis=0),
        (together / own).max(axis=0),
        (together > 0).sum(axis=0),
    ]
