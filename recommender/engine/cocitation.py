"""One row of the co-citation matrix, computed on request from the papers that cite a work.

The matrix itself is never built, so the index grows only with the number of mentions.
"""

from enum import IntEnum
from typing import NamedTuple

import numba
import numpy as np

from recommender.engine.arrays import Flags, Floats, Integers
from recommender.engine.graph import Graph
from recommender.engine.mentions import UNKNOWN, Mentions

_SHORTEST_DISTANCE = 2
_TYPICAL_LENGTH = 30_000


class Measure(IntEnum):
    COUNT, MIN, SUM, MEAN, CPI, ADDITIVE = range(6)


class Scoring(NamedTuple):
    measure: int
    half_distance: float = 1.0
    length_exponent: float = 0.0


class _Arrays(NamedTuple):
    citer_starts: Integers
    citers: Integers
    list_starts: Integers
    listed: Integers
    sizes: Floats
    mention_starts: Integers
    offsets: Integers
    parts: Integers
    lengths: Integers


def best_cocited(
    graph: Graph,
    mentions: Mentions,
    profiles: Integers,
    eligible: Flags,
    scoring: Scoring,
    count: int,
) -> tuple[Integers, Floats]:
    """For each row of active works: its best works and their scores, padded with zero scores."""
    lists = (
        graph.citers.starts,
        graph.citers.columns,
        graph.references.starts,
        graph.references.columns,
    )
    positions = (mentions.starts, mentions.offsets, mentions.parts, mentions.lengths)
    sizes, eligible = graph.sizes.view(), eligible.view()
    sizes.flags.writeable = eligible.flags.writeable = False  # One compiled variant serves all.
    return _best(
        _Arrays(*lists, sizes, *positions), profiles.astype(np.int64), eligible, scoring, count
    )


# The columns of a work's tally.
_LISTED, _LOCATED, _TOTAL, _PAIRS = range(4)


@numba.njit(cache=True, nogil=True)
def _best(
    arrays: _Arrays, profiles: Integers, eligible: Flags, scoring: Scoring, count: int
) -> tuple[Integers, Floats]:
    best = np.zeros((len(profiles), count), np.int32)
    scores = np.zeros((len(profiles), count), np.float32)
    listed = np.zeros(count)
    slots = np.zeros(len(eligible), np.int32)  # of each work's tally, from one; zero for none yet
    works, tallies = np.empty(len(eligible) + 1, np.int32), np.empty((len(eligible) + 1, 4))
    for row in range(len(profiles)):
        used = _tally(arrays, profiles[row], scoring, slots, works, tallies)
        for active in profiles[row]:  # Neither it nor its known references are recommended.
            tallies[slots[active], _LISTED] = 0
            if active < len(arrays.sizes) and np.isfinite(arrays.sizes[active]):
                for known in arrays.listed[
                    arrays.list_starts[active] : arrays.list_starts[active + 1]
                ]:
                    tallies[slots[known], _LISTED] = 0
        for slot in range(1, used + 1):
            work, times = works[slot], tallies[slot, _LISTED]
            slots[work] = 0
            score = np.float32(_score(scoring.measure, tallies[slot]))
            if not (times and score > 0 and eligible[work]):
                continue
            # An insertion sort: by score, then co-citation count, then order of import.
            place = count
            while place and (score, times, -work) > (
                scores[row, place - 1],
                listed[place - 1],
                -best[row, place - 1],
            ):
                place -= 1
                if place + 1 < count:
                    best[row, place + 1], scores[row, place + 1] = (
                        best[row, place],
                        scores[row, place],
                    )
                    listed[place + 1] = listed[place]
            if place < count:
                best[row, place], scores[row, place], listed[place] = work, score, times
    return best, scores


@numba.njit(cache=True, nogil=True)
def _tally(
    arrays: _Arrays,
    active: Integers,
    scoring: Scoring,
    slots: Integers,
    works: Integers,
    tallies: Floats,
) -> int:
    """Several active works are pooled: a mention of any is a mention of the profile."""
    papers = arrays.citers[:0].copy()
    for work in active:
        papers = np.concatenate(
            (papers, arrays.citers[arrays.citer_starts[work] : arrays.citer_starts[work + 1]])
        )
    used = 0
    for paper in np.unique(papers) if len(active) > 1 else papers:
        if not np.isfinite(arrays.sizes[paper]):
            continue
        entries = range(arrays.list_starts[paper], arrays.list_starts[paper + 1])
        own = [
            mention
            for entry in entries
            if _is_among(arrays.listed[entry], active)
            for mention in range(arrays.mention_starts[entry], arrays.mention_starts[entry + 1])
        ]
        for entry in entries:
            work = arrays.listed[entry]
            if not slots[work]:
                used += 1
                slots[work], works[used], tallies[used] = used, work, 0
            slot = slots[work]
            tallies[slot, _LISTED] += 1
            first, end = arrays.mention_starts[entry], arrays.mention_starts[entry + 1]
            if scoring.measure == Measure.COUNT or not own or first == end:
                continue
            weight = _weigh(arrays, scoring, paper, own, first, end)
            if scoring.measure == Measure.MIN:
                tallies[slot, _TOTAL] = min(weight, tallies[slot, _TOTAL] or np.inf)
            else:
                tallies[slot, _TOTAL] += weight
            tallies[slot, _LOCATED] += 1
            tallies[slot, _PAIRS] += len(own) * (end - first)
    return used


@numba.njit(cache=True, nogil=True, inline="always")
def _weigh(
    arrays: _Arrays, scoring: Scoring, paper: int, own: list[int], first: int, end: int
) -> float:
    """What one paper adds, from the active work's mentions and those from `first` to `end`."""
    nearest, total, logarithms, product, closeness = np.inf, 0.0, 0.0, 1.0, 0.0
    for one in own:
        for other in range(first, end):
            distance = max(abs(arrays.offsets[one] - arrays.offsets[other]), _SHORTEST_DISTANCE)
            nearest, total, product = min(nearest, distance), total + distance, product * distance
            if product > 1e290:  # One logarithm serves many pairs.
                logarithms, product = logarithms + np.log(product), 1.0
            if scoring.measure == Measure.CPI:
                closeness = max(closeness, _closeness(arrays.parts, one, other))
    if scoring.measure == Measure.SUM:
        return logarithms + np.log(product)
    if scoring.measure == Measure.ADDITIVE:
        shortness = _TYPICAL_LENGTH / max(arrays.lengths[paper], 1000)
        return shortness**scoring.length_exponent / (1 + nearest / scoring.half_distance)
    if scoring.measure == Measure.CPI:
        return closeness
    return nearest if scoring.measure == Measure.MIN else total


@numba.njit(cache=True, nogil=True, inline="always")
def _is_among(work: int, works: Integers) -> bool:
    for other in works:  # noqa: SIM110 - Numba has no generators
        if other == work:
            return True
    return False


@numba.njit(cache=True, nogil=True, inline="always")
def _closeness(parts: Integers, one: int, other: int) -> float:
    """Gipp and Beel: 1 in one sentence, a half in one paragraph, a quarter in one section."""
    for level in range(3):
        if parts[one, level] == parts[other, level] != UNKNOWN:
            return 0.5**level
    return 0.125


@numba.njit(cache=True, nogil=True, inline="always")
def _score(measure: int, tally: Floats) -> float:
    located, total = tally[_LOCATED], tally[_TOTAL]
    if measure == Measure.COUNT:
        return tally[_LISTED]
    if not located or measure >= Measure.CPI:
        return total
    if measure == Measure.MIN:
        return located / np.log(total)
    return located / (total if measure == Measure.SUM else np.log(total / tally[_PAIRS]))
