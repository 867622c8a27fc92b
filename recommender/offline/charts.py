"""Figure 2 of the TechLens+ paper: hits by bin, for the five best algorithms."""

import io
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from recommender.messages import UserError
from recommender.messages import gettext as _
from recommender.offline.scores import BINS, Scores
from recommender.offline.sheets import bin_labels

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = ("svg", "pdf", "png")
# Okabe and Ito's palette, which readers with colour blindness can tell apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000")


def hits_figure(scores: Scores) -> "Figure":
    from matplotlib.figure import Figure

    is_field_of_ten = len(scores.online_arms) == 5
    labels = [c for c in scores.ranking if c in scores.online_arms or not is_field_of_ten][:7]
    figure = Figure(figsize=(8, 4.2), layout="constrained")
    axes = figure.subplots()
    width = 0.84 / len(labels)
    for place, (label, colour) in enumerate(zip(labels, COLOURS, strict=False)):
        score = scores.algorithms[label]
        hits = np.array([score.hit[name] for name in BINS])
        errors = np.abs(np.array([score.hit_ci[name] for name in BINS]).T - hits)
        centres = np.arange(len(BINS)) + (place - (len(labels) - 1) / 2) * width
        axes.bar(
            centres,
            hits,
            width * 0.92,
            yerr=errors,
            label=label,
            color=colour,
            error_kw={"lw": 0.8},
        )
    axes.set_xticks(range(len(BINS)), bin_labels())
    axes.set(ylabel=_("Hit percentage, with 95% intervals"), ylim=(0, 100), axisbelow=True)
    axes.grid(axis="y", color="#e4e1d8")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="upper left", ncols=2)
    return figure


def format_of(path: Path) -> str:
    extension = path.suffix.lower().removeprefix(".")
    if extension not in FORMATS:
        raise UserError(
            _("“%(extension)s” is not a format. End the name with one of: %(extensions)s.")
            % {"extension": extension, "extensions": ", ".join(FORMATS)}
        )
    return extension


def as_bytes(figure: "Figure", extension: str) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=extension, dpi=200)
    return file.getvalue()
