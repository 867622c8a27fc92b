"""The algorithms by name."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from recommender.engine.algorithms import collaborative, content_based, hybrid
from recommender.engine.algorithms.base import MAX_DEPTH, Algorithm
from recommender.messages import UserError
from recommender.messages import gettext as _
from recommender.validation import explain

__all__ = [
    "ALGORITHMS",
    "MAX_DEPTH",
    "TECHLENS_ALGORITHMS",
    "Algorithm",
    "algorithm_class",
    "make_algorithm",
]

TECHLENS_ALGORITHMS: tuple[type[Algorithm], ...] = (
    collaborative.PureCF,
    collaborative.DenserCF,
    content_based.PureCBF,
    content_based.CBFSeparated,
    content_based.CBFCombined,
    hybrid.CFThenSeparated,
    hybrid.CFThenCombined,
    hybrid.SeparatedThenCF,
    hybrid.CombinedThenCF,
    hybrid.Fusion,
)
ALGORITHMS = {kind.name: kind for kind in TECHLENS_ALGORITHMS}


def algorithm_class(name: str) -> type[Algorithm]:
    if name not in ALGORITHMS:
        raise UserError(
            _("There is no algorithm “%(name)s”. Choose from: %(names)s.")
            % {"name": name, "names": ", ".join(ALGORITHMS)}
        )
    return ALGORITHMS[name]


def make_algorithm(name: str, parameters: Mapping[str, Any] | None = None) -> Algorithm:
    kind = algorithm_class(name)
    try:
        return kind.model_validate(parameters or {})
    except ValidationError as error:
        raise UserError(
            _("%(problems)s The parameters of %(name)s are: %(names)s.")
            % {"problems": explain(error), "name": name, "names": ", ".join(kind.model_fields)}
        ) from None
