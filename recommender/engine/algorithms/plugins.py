"""Algorithms from other packages. Each runs in a process of its own, against the clock."""

import os
import threading
from collections import defaultdict
from concurrent.futures import BrokenExecutor
from functools import lru_cache
from importlib.metadata import entry_points
from typing import TYPE_CHECKING, Any

import numpy as np

from recommender.engine.arrays import Integers
from recommender.engine.index import Index
from recommender.engine.query import Query
from recommender.engine.ranking import Ranking
from recommender.engine.sight import Sight
from recommender.messages import UserError
from recommender.messages import gettext as _

if TYPE_CHECKING:
    from recommender.engine.algorithms.base import Algorithm

GROUP = "techlens.algorithms"
_SECONDS_A_LIST = 60

_workers: dict[str, Any] = {}
_turns: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


def installed(base: type["Algorithm"]) -> tuple[dict[str, type["Algorithm"]], dict[str, str]]:
    """The plug-ins that load, and why each of the others does not."""
    working, broken = {}, {}
    for point in entry_points(group=GROUP):
        try:
            kind = point.load()
            if not issubclass(kind, base):
                raise TypeError("It is not a subclass of techlens.Algorithm.")
            kind.name = point.name
            working[point.name] = kind
        except (Exception, SystemExit) as error:
            broken[point.name] = repr(error)
    return working, broken


def rank_apart(algorithm: "Algorithm", query: Query) -> Ranking:
    from recommender.processes import lone_worker

    name, sight = algorithm.name, query.sight
    seconds = float(os.environ.get("TECHLENS_PLUGIN_SECONDS", _SECONDS_A_LIST))
    unseen = None if sight.unseen is None else sight.unseen.tobytes()
    with _turns[name]:
        worker = _workers.get(name) or _workers.setdefault(name, lone_worker())
        try:
            work = worker.submit(_rank, algorithm, sight.index, unseen, query.active, query.known)
            return work.result(seconds)
        except (TimeoutError, BrokenExecutor) as error:
            _workers.pop(name).shutdown(kill_workers=True)
            is_late = isinstance(error, TimeoutError)
            why = (
                _("It gave no list in %(seconds)d seconds.") % {"seconds": seconds}
                if is_late
                else _("Its process died.")
            )
        except (Exception, SystemExit) as error:
            why = repr(error)
    raise UserError(_("The plug-in “%(name)s” failed. %(why)s") % {"name": name, "why": why})


def _rank(
    algorithm: "Algorithm", index: Index, unseen: bytes | None, active: Integers, known: Integers
) -> Ranking:
    return algorithm.rank(Query(_sight(index, unseen), active, known))


@lru_cache(maxsize=4)
def _sight(index: Index, unseen: bytes | None) -> Sight:
    """One for each fold, so that a plug-in can keep what it fitted."""
    return Sight(index, None if unseen is None else np.frombuffer(unseen, np.bool_))
