"""What the exercises on kernels have in common."""

from typing import Any

import numpy as np

from fitlings.authoring.declare import Exercise

from .._shared.draws import Floats, Rng, between, off_centre


def two_tables(rng: Rng) -> tuple[Floats, Floats]:
    """Rows from one cloud. The two lengths and the width all differ, and one may be 1."""
    m, n, d = rng.choice(np.arange(1, 8), 3, replace=False)
    rows = off_centre(rng, m + n, d)
    return rows[:m], rows[m:]


def tables_of_one_shape(rng: Rng) -> tuple[Floats, Floats]:
    n = between(rng, 4, 6)
    rows = off_centre(rng, 2 * n, between(rng, 2, 3))
    return rows[:n], rows[n:]


def one_table(rng: Rng) -> Floats:
    return off_centre(rng, between(rng, 4, 8), between(rng, 1, 3))


def same_width(A: Floats, B: Floats) -> bool:
    return bool(A.size and B.size and A.shape[1] == B.shape[1])


def add_pairing_mistakes(kernel: Exercise[..., Any]) -> None:
    @kernel.mistake("Your result is transposed: it needs a row for each row of A.")
    def transposed(A: Floats, B: Floats, *settings: float) -> Any:
        return kernel(B, A, *settings)

    @kernel.mistake("You compare A with itself. The columns of the result belong to B.")
    def second_table_ignored(A: Floats, B: Floats, *settings: float) -> Any:
        return kernel(A, A, *settings)

    @kernel.mistake("You pair row i of A with row i of B only. Every row must meet every row.")
    def rows_paired_in_order(A: Floats, B: Floats, *settings: float) -> Any:
        return np.diag(kernel(*np.broadcast_arrays(A, B), *settings))
