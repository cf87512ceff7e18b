# pairwise_distances: every distance to within 1e-10, at about the cost of a matrix product.

cimport cython
from libc.math cimport INFINITY, fabs, sqrt
from libc.stdint cimport uint32_t
from libc.string cimport memcpy, memset

import numpy as np


cdef enum:
    EXPAND_FROM = 24  # columns; with fewer, direct differences cost no more than the expansion
    BLOCK_BYTES = 192 * 1024  # of packed rows, to stay in the second-level cache


cdef double rescaled_distance(const double* a, const double* b, Py_ssize_t d) noexcept nogil:
    """For a pair whose squared distance overflows or underflows."""
    cdef double largest = 0, total = 0, scale, difference
    cdef Py_ssize_t f
    for f in range(d):
        largest = max(largest, fabs(a[f] - b[f]))
    if largest == 0:
        return 0
    scale = 2.0 ** -600 if largest > 1 else 2.0 ** 600
    for f in range(d):
        difference = (a[f] - b[f]) * scale
        total += difference * difference
    return sqrt(total) / scale


@cython.final
cdef class Pairwise(Job):
    """A task fills one rectangle of the result."""

    cdef const double[:, ::1] A, B
    cdef double[:, ::1] out
    cdef Py_ssize_t d, width, task_rows, task_columns
    cdef double tolerance  # 0 for direct differences
    cdef double* centre
    cdef double** a_panels
    cdef double** b_panels
    cdef bint mirrored  # only the upper triangle is computed
    cdef bint met_non_finite

    cdef fill(self, A, B):
        self.A, self.B = A, B
        cdef Py_ssize_t n = self.A.shape[0], m = self.B.shape[0], d = self.A.shape[1]
        result = np.empty((n, m))
        self.out, self.d, self.width = result, d, 2 * self.path.lanes
        cdef int workers = workers_for(<double>n * m * (2 + d / 8.0) + <double>(n + m) * d / 2)
        cdef Py_ssize_t parts = 1 if workers == 1 else 4 * workers
        cdef Step step = <Step>Pairwise.fill_by_pairs
        self.task_columns = even_size(m, BLOCK_BYTES // (8 * d + 8), self.width)
        parts = ceil_div(parts, ceil_div(m, self.task_columns))
        self.task_rows = even_size(n, min(ceil_div(n, parts), 2**21 // self.task_columns, 2**28 // (self.task_columns * d)), ROWS)
        if min(n, m) >= (4 if d < EXPAND_FROM else 12):  # or else packing does not pay
            step = <Step>Pairwise.fill_by_tiles
            self.a_panels = <double**>self.reserve_each(workers, 8 * (d + 1) * ROWS)
            self.b_panels = <double**>self.reserve_each(workers, 8 * (d + 1) * self.task_columns)
            self.choose_formula()
            self.mirrored = A is B and d >= 2 * EXPAND_FROM
        self.run(step, ceil_div(n, self.task_rows) * ceil_div(m, self.task_columns), workers)
        if self.met_non_finite:
            require_finite(A, "A")
            require_finite(B, "B")
        if self.mirrored:
            self.run(<Step>Pairwise.mirror, ceil_div(n, 64), workers)
        return result

    cdef int choose_formula(self) except -1:
        """Expand the square about a centre, unless a sample shows that too much would be redone.

        The expansion errs by less than (2d + 16) u (|a|² + |b|²), where u = 2^-53. A result that
        exceeds 1e10 times that stands: its root is within 0.5e-10 of the distance.
        """
        cdef Py_ssize_t d = self.d, doubtful = 0, i
        cdef double tolerance = (2 * d + 16) * 2.0 ** -53 * 1e10, norms
        cdef const double* a
        cdef const double* b
        self.centre = <double*>self.reserve(8 * d)
        if d >= EXPAND_FROM and min(self.A.shape[0], self.B.shape[0]) >= 64:
            find_centre(&self.B[0, 0], self.B.shape[0], d, self.centre)
            for i in range(32):
                a = &self.A[scattered(i, self.A.shape[0]), 0]
                b = &self.B[scattered(i * i + 32, self.B.shape[0]), 0]
                norms = self.path.square(a, self.centre, d) + self.path.square(b, self.centre, d)
                doubtful += not self.path.square(a, b, d) > tolerance * norms
            if doubtful < 4:
                self.tolerance = tolerance
                return 0
        memset(self.centre, 0, 8 * d)
        return 0

    cdef inline double distance(self, const double* a, const double* b) noexcept nogil:
        cdef double square = 0
        cdef Py_ssize_t f
        if self.d < 12:
            for f in range(self.d):
                square += (a[f] - b[f]) * (a[f] - b[f])
        else:
            square = self.path.square(a, b, self.d)
        if TINY_SQUARE < square < INFINITY:
            return sqrt(square)
        if not square < INFINITY:
            self.met_non_finite = True
        return rescaled_distance(a, b, self.d)

    cdef (Py_ssize_t, Py_ssize_t, Py_ssize_t, Py_ssize_t) rectangle(
        self, Py_ssize_t task
    ) noexcept nogil:
        # Consecutive tasks take different rows, so that threads fault in different pages.
        cdef Py_ssize_t n = self.A.shape[0], m = self.B.shape[0], down = ceil_div(n, self.task_rows)
        cdef Py_ssize_t top = task % down * self.task_rows, left = task // down * self.task_columns
        return top, min(top + self.task_rows, n), left, min(left + self.task_columns, m)

    cdef void fill_by_pairs(self, Py_ssize_t task, int _worker) noexcept nogil:
        cdef Py_ssize_t top, bottom, left, right, i, j
        top, bottom, left, right = self.rectangle(task)
        for i in range(top, bottom):
            for j in range(left, right):
                self.out[i, j] = self.distance(&self.A[i, 0], &self.B[j, 0])

    cdef void fill_by_tiles(self, Py_ssize_t task, int worker) noexcept nogil:
        cdef Py_ssize_t top, bottom, left, right, strip, i, j, d = self.d
        cdef double* a = self.a_panels[worker]
        cdef double* b = self.b_panels[worker]
        cdef bint usable = True
        top, bottom, left, right = self.rectangle(task)
        if self.mirrored:
            bottom = min(bottom, right)
        if top >= bottom:
            return
        j = left
        while j < right:
            usable &= pack_panel(&self.B[j, 0], right - j, d, self.centre, 1, self.width,
                                 b + (j - left) * (d + 1))
            j += self.width
        for strip in range(ceil_div(bottom - top, ROWS)):
            i = top + strip * ROWS
            if not (usable and pack_panel(&self.A[i, 0], bottom - i, d, self.centre, 1, ROWS, a)):
                self.fill_by_pairs(task, worker)
                return
            j = left
            while j < right:
                self.fill_tile(a, b + (j - left) * (d + 1), i, min(ROWS, bottom - i), j)
                j += self.width

    cdef inline void fill_tile(
        self, const double* a, const double* b, Py_ssize_t top, Py_ssize_t rows, Py_ssize_t left
    ) noexcept nogil:
        cdef double edge[ROWS * 2 * MOST_LANES]
        cdef uint32_t doubts[ROWS]
        cdef uint32_t doubt
        cdef Py_ssize_t m = self.B.shape[0], i, j
        if left + self.width <= m:
            doubt = self.path.distances(a, b, self.d, self.tolerance, rows,
                                        &self.out[top, left], m, doubts)
        else:
            doubt = self.path.distances(a, b, self.d, self.tolerance, rows,
                                        edge, self.width, doubts)
            for i in range(rows):
                memcpy(&self.out[top + i, left], edge + i * self.width, 8 * (m - left))
                doubts[i] &= (1u << (m - left)) - 1
        if doubt:
            for i in range(rows):
                while doubts[i]:
                    j = left + lowest_bit(doubts[i])
                    doubts[i] &= doubts[i] - 1
                    self.out[top + i, j] = self.distance(&self.A[top + i, 0], &self.B[j, 0])

    cdef void mirror(self, Py_ssize_t task, int _worker) noexcept nogil:
        cdef Py_ssize_t top = 64 * task, bottom = min(top + 64, self.out.shape[0]), left, i, j
        for left in range(0, bottom, 8):
            for i in range(top, bottom):
                for j in range(left, min(left + 8, i)):
                    self.out[i, j] = self.out[j, i]


def pairwise_distances(A, B):
    """Return the Euclidean distances from each row of A to each row of B: (len(A), len(B)).

    Each is within 1e-10 (relative) of the direct float64 result, and equal rows give 0.
    """
    A, B = as_matrices(A, "A", B, "B")
    return Pairwise().fill(A, B)
