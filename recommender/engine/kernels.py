"""The loop in which both engines spend their time: adding up weighted rows of a matrix."""

import numba
import numpy as np

from recommender.engine.arrays import Floats, Integers, Rows


def add_rows(total: Floats, matrix: Rows, rows: Integers, weights: Floats | None = None) -> Floats:
    """Add `weights[i] * matrix[rows[i]]` to `total`, for every i."""
    # Fixed argument types keep the number of compiled variants down.
    weights = (
        np.ones(len(rows), total.dtype)
        if weights is None
        else weights.astype(total.dtype, copy=False)
    )
    _add_rows(
        total,
        matrix.starts,
        matrix.columns,
        matrix.values,
        rows.astype(np.int64, copy=False),
        weights,
    )
    return total


@numba.njit(cache=True, nogil=True)
def _add_rows(
    total: Floats,
    starts: Integers,
    columns: Integers,
    values: Floats,
    rows: Integers,
    weights: Floats,
) -> None:
    for i in range(len(rows)):
        weight = weights[i]
        entries = range(np.uint64(starts[rows[i]]), np.uint64(starts[rows[i] + 1]))
        if len(values):
            for entry in entries:
                total[columns[entry]] += weight * values[entry]
        else:
            for entry in entries:
                total[columns[entry]] += weight
