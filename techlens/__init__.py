"""TechLens: find out from real researchers which paper recommender is best.

library = techlens.load("papers.jsonl")
library.recommend("A title, an id or a DOI")
library.evaluate()
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from recommender.messages import UserError

if TYPE_CHECKING:
    from recommender.notebook import load

__all__ = ["UserError", "load"]


def __getattr__(name: str) -> Any:
    # On demand, as the command imports this package too and must start at once.
    if name == "load":
        return import_module("recommender.notebook").load
    raise AttributeError(f"module 'techlens' has no attribute {name!r}")
