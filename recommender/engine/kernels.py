"""The compiled loops. Both engines spend their time adding up weighted rows of a matrix."""

import numba
import numpy as np

from recommender.engine.arrays import Floats, Integers, Rows


def add_rows(total: Floats, matrix: Rows, rows: Integers, weights: Floats | None = None) -> Floats:
    """Add `weights[i] * matrix[rows[i]]` to `total`, for every i."""
    # Fixed argument types keep the number of compiled variants down.
    weights = np.ones(len(rows), total.dtype) if weights is None else weights.astype(total.dtype)
    _add_rows(total, matrix.starts, matrix.columns, matrix.values, rows.astype(np.int64), weights)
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


@numba.njit(cache=True, nogil=True)
def add_dense_rows(total: Floats, matrix: Floats, rows: Integers, weights: Floats) -> None:
    """`add_rows` for a dense matrix. Four rows a pass quarter the traffic on `total`."""
    whole = len(rows) - len(rows) % 4
    for i in range(0, whole, 4):
        a, b, c, d = matrix[rows[i]], matrix[rows[i + 1]], matrix[rows[i + 2]], matrix[rows[i + 3]]
        p, q, r, s = weights[i], weights[i + 1], weights[i + 2], weights[i + 3]
        for column in range(len(total)):
            total[column] += p * a[column] + q * b[column] + r * c[column] + s * d[column]
    for i in range(whole, len(rows)):
        a, p = matrix[rows[i]], weights[i]
        for column in range(len(total)):
            total[column] += p * a[column]
