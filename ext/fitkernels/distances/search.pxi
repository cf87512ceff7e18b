# What every neighbour search shares, and the plainest of them: measuring every pair.

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t


cdef class Problem:
    """The inputs of one call, and its answer."""

    cdef const double[:, ::1] X, Q
    cdef const double[:, ::1] given_X, given_Q  # before any rescaling
    cdef Py_ssize_t n, m, d, k
    cdef int64_t[:, ::1] out
    cdef unsigned char[::1] out_of_range  # by query: overflow or underflow may hide the order
    cdef bint any_out_of_range

    @cython.final
    cdef void record(self, Py_ssize_t query, Candidate* items, Py_ssize_t count) noexcept nogil:
        """Write the best k candidates as the query's answer."""
        cdef Py_ssize_t i, f
        if count < self.k:  # only NaN does this, and it is reported later
            return
        sort_range(items, count, 0, self.k)
        cdef bint lost = items[self.k - 1].square == INFINITY
        for i in range(self.k):
            self.out[query, i] = items[i].row
            if items[i].square <= TINY_SQUARE:
                for f in range(self.d):
                    lost |= self.given_X[items[i].row, f] != self.given_Q[query, f]
        if lost:
            self.out_of_range[query] = self.any_out_of_range = True


cdef class Scan(Job):
    """A task takes a group of queries through a slice of the training rows.

    There are several slices only when the queries are too few to occupy the threads.
    """

    cdef Problem problem
    cdef Py_ssize_t group, slices, room
    cdef Shortlist** lists  # by worker, then query of the group
    cdef Candidate** items
    cdef Candidate* finalists  # by query, then slice
    cdef bint unusable  # a row is not finite, or is too large for this method

    cdef int plan(self, Problem problem, int workers, Py_ssize_t group, Py_ssize_t unit) except -1:
        self.problem, self.room, self.slices = problem, shortlist_room(problem.k), 1
        group = min(group, 2**17 // self.room)
        if workers > 1 and problem.m < 48 * workers:
            self.slices = max(1, min(workers, problem.n // (16 * problem.k)))
        if self.slices > 1:
            self.finalists = <Candidate*>self.reserve(
                problem.m * self.slices * problem.k * sizeof(Candidate)
            )
        else:
            group = ceil_div(problem.m, workers * ceil_div(problem.m, workers * max(group, unit)))
        self.group = even_size(problem.m, ceil_div(max(group, 1), unit) * unit, unit)
        self.lists = <Shortlist**>self.reserve_each(workers, self.group * sizeof(Shortlist))
        self.items = <Candidate**>self.reserve_each(
            workers, self.group * self.room * sizeof(Candidate)
        )
        return 0

    cdef int solve(self, int workers) except -1:
        cdef Py_ssize_t query, each = self.slices * self.problem.k
        self.run(<Step>Scan.answer, ceil_div(self.problem.m, self.group) * self.slices, workers)
        if self.slices > 1 and not self.stopping:
            with nogil:
                for query in range(self.problem.m):
                    self.problem.record(query, self.finalists + query * each, each)
        return 0

    cdef void answer(self, Py_ssize_t task, int worker) noexcept nogil:
        cdef Py_ssize_t n = self.problem.n, k = self.problem.k, part = task % self.slices, i, j
        cdef Py_ssize_t first = task // self.slices * self.group
        cdef Py_ssize_t count = min(self.group, self.problem.m - first)
        cdef Shortlist* lists = self.lists[worker]
        cdef Candidate* finalists
        for i in range(count):
            lists[i] = empty_shortlist(self.items[worker] + i * self.room, k)
        self.search(first, count, n * part // self.slices, n * (part + 1) // self.slices, worker)
        for i in range(count):
            if self.slices == 1:
                self.problem.record(first + i, lists[i].items, lists[i].count)
                continue
            shed_surplus(&lists[i])
            finalists = self.finalists + ((first + i) * self.slices + part) * k
            for j in range(k):
                finalists[j] = lists[i].items[j] if j < lists[i].count else Candidate(INFINITY, j)

    cdef void search(
        self, Py_ssize_t first, Py_ssize_t count, Py_ssize_t start, Py_ssize_t end, int worker
    ) noexcept nogil:
        """Offer rows start to end to the shortlists of `count` queries from `first` on."""
        cdef double squares[LINE]
        cdef Py_ssize_t d = self.problem.d, length = min(LINE, 4 * ceil_div(1024, d))
        cdef Py_ssize_t run = length * ceil_div(2048, length * d)  # rows, enough to be prefetched
        cdef Py_ssize_t runs = ceil_div(end - start, run), stride = shuffling_stride(runs)
        cdef Py_ssize_t turn, top, bottom, rows, i, j
        cdef Shortlist* best
        for turn in range(runs):
            if self.cancelled(worker):
                return
            top = start + turn * stride % runs * run
            bottom = min(top + run, end)
            while top < bottom:
                rows = min(length, bottom - top)
                for i in range(count):
                    best = &self.lists[worker][i]
                    measure_line(&self.problem.Q[first + i, 0], &self.problem.X[top, 0], rows, d,
                                 squares)
                    if not all_finite(squares, rows):
                        self.unusable = True
                    for j in range(rows):
                        offer(best, squares[j], top + j)
                top += rows


cdef Py_ssize_t shuffling_stride(Py_ssize_t n) noexcept nogil:
    """A stride that visits all of range(n), modulo n, in a scattered order.

    Met in order, sorted rows would each be nearer than the last, and all enter the shortlist.
    """
    cdef Py_ssize_t stride = scattered(0, n), a = 0, b
    while a != 1:
        stride += 1
        a, b = stride, n
        while b:
            a, b = b, a % b
    return stride
