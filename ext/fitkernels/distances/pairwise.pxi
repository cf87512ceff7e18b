# pairwise_distances: every distance to within 1e-10, at about the cost of a matrix product.

cimport cython
from libc.math cimport INFINITY, fabs, sqrt
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcmp, memset

import numpy as np


cdef enum:
    EXPAND_FROM = 8  # columns; with fewer, direct differences cost no more than the expansion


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


cdef inline bint all_in_range(const double* squares, Py_ssize_t count) noexcept nogil:
    cdef uint64_t outside = 0, bits
    cdef Py_ssize_t j
    for j in range(count):  # in integers, which compilers vectorise
        bits = bits_of(squares[j])
        outside |= bits | (bits - bits_of(TINY_SQUARE) - 1) | (bits_of(INFINITY) - 1 - bits)
    return outside >> 63 == 0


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
        cdef Step step = <Step>Pairwise.fill_by_lines
        cdef Py_ssize_t columns = even_size(m, BLOCK_BYTES // (8 * d + 8), self.width)
        cdef Py_ssize_t rows = ceil_div(n, ceil_div(parts, ceil_div(m, columns)))
        rows = min(rows, 2**28 // (columns * (d + 32)))  # a task is brief, for Ctrl-C's sake
        self.task_rows, self.task_columns = even_size(n, rows, ROWS), columns
        if min(n, m) >= (5 if d < 24 else 8):  # or else packing does not pay
            step = <Step>Pairwise.fill_by_tiles
            self.a_panels = <double**>self.reserve_each(workers, 8 * (d + 1) * ROWS)
            self.b_panels = <double**>self.reserve_each(workers, 8 * (d + 1) * self.task_columns)
            self.choose_formula()
            self.mirrored = A is B and d >= 48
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
        if d >= EXPAND_FROM and self.out.shape[0] * self.out.shape[1] >= 4096:
            find_centre(&self.B[0, 0], self.B.shape[0], d, self.centre)
            for i in range(32):
                a = &self.A[scattered(i, self.A.shape[0]), 0]
                b = &self.B[scattered(i * i + 32, self.B.shape[0]), 0]
                norms = self.square(a, self.centre) + self.square(b, self.centre)
                doubtful += not self.square(a, b) > tolerance * norms
            if doubtful < 4:
                self.tolerance = tolerance
                return 0
        memset(self.centre, 0, 8 * d)
        return 0

    cdef inline void measure(
        self, const double* a, const double* rows, Py_ssize_t count, double* squares
    ) noexcept nogil:
        if self.d > 4 and self.d >= self.path.lanes:
            self.path.line(a, rows, count, self.d, squares)
        else:
            measure_line(a, rows, count, self.d, squares)

    cdef double square(self, const double* a, const double* b) noexcept nogil:
        cdef double squares[4]
        self.measure(a, b, 1, squares)
        return squares[0]

    cdef double root(self, double square, const double* a, const double* b) noexcept nogil:
        if TINY_SQUARE < square < INFINITY:
            return sqrt(square)
        if not square < INFINITY:
            self.met_non_finite = True
        return rescaled_distance(a, b, self.d)

    cdef void fill_line(
        self, const double* a, const double* rows, Py_ssize_t count, double* out, Py_ssize_t step
    ) noexcept nogil:
        """Write the distances from one row to `count` others, `step` apart."""
        cdef double squares[LINE]
        cdef double roots[LINE]
        cdef Py_ssize_t j
        self.measure(a, rows, count, squares)
        for j in range(0, min(count * self.d, 512), 8):  # the next line loads while roots are taken
            prefetch(rows + count * self.d + j)
        for j in range(count):  # apart from the strided loop, so that it is vectorised
            roots[j] = sqrt(squares[j])
        for j in range(count):
            out[j * step] = roots[j]
        if not all_in_range(squares, count):
            for j in range(count):
                if not TINY_SQUARE < squares[j] < INFINITY:
                    out[j * step] = self.root(squares[j], a, rows + j * self.d)

    cdef (Py_ssize_t, Py_ssize_t, Py_ssize_t, Py_ssize_t) rectangle(
        self, Py_ssize_t task
    ) noexcept nogil:
        # Consecutive tasks take different rows, so that threads fault in different pages.
        cdef Py_ssize_t n = self.A.shape[0], m = self.B.shape[0], down = ceil_div(n, self.task_rows)
        cdef Py_ssize_t top = task % down * self.task_rows, left = task // down * self.task_columns
        return top, min(top + self.task_rows, n), left, min(left + self.task_columns, m)

    cdef void fill_by_lines(self, Py_ssize_t task, int _worker) noexcept nogil:
        """Without packing: lines of the result, along whichever side is longer."""
        cdef Py_ssize_t top, bottom, left, right, i, j
        cdef Py_ssize_t length = min(LINE, ceil_div(4096, self.d))  # its rows stay in the cache
        top, bottom, left, right = self.rectangle(task)
        while top < bottom and left < right:
            if self.out.shape[0] > self.out.shape[1]:
                for j in range(left, right):
                    self.fill_line(&self.B[j, 0], &self.A[top, 0], min(length, bottom - top),
                                   &self.out[top, j], self.out.shape[1])
                top += length
            else:
                for i in range(top, bottom):
                    self.fill_line(&self.A[i, 0], &self.B[left, 0], min(length, right - left),
                                   &self.out[i, left], 1)
                left += length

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
                self.fill_by_lines(task, worker)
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
        cdef bint equal
        cdef Py_ssize_t m = self.B.shape[0], i, j
        if left + self.width <= m:
            doubt = self.path.distances(a, b, self.d, self.tolerance, rows, self.width,
                                        &self.out[top, left], m, doubts)
        else:
            doubt = self.path.distances(a, b, self.d, self.tolerance, rows, m - left,
                                        edge, self.width, doubts)
            for i in range(rows):
                for j in range(m - left):
                    self.out[top + i, left + j] = edge[i * self.width + j]
                doubts[i] &= (1u << (m - left)) - 1
        if doubt:
            for i in range(rows):
                while doubts[i]:
                    j = left + lowest_bit(doubts[i])
                    doubts[i] &= doubts[i] - 1
                    a, b = &self.A[top + i, 0], &self.B[j, 0]
                    equal = memcmp(a, b, 8 * self.d) == 0
                    self.out[top + i, j] = 0 if equal else self.root(self.square(a, b), a, b)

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
