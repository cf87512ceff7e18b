# Neighbour search in many dimensions: a float32 product rules rows out, and float64 ranks the rest.
#
# Let a be a query and b a row, both centred and scaled, S their squared distance, and
# e = (d + 4) 2^-24. The float32 estimate of S errs by less than  5.5e |a|² + 28e S,  and a little
# for underflow: the `margin` and the `share` below. docs/kernels.md derives this.

cimport cython
from libc.float cimport FLT_MAX
from libc.math cimport INFINITY, fabs, frexp, ldexp
from libc.stdint cimport uint32_t


cdef enum:
    BLOCK_PANELS = 256  # at most
    SIEVE_COLUMNS = 16384  # at most, so that e stays small


cdef inline double sieve_margin(Py_ssize_t d) noexcept nogil:
    """As a share of the query's squared norm."""
    return 5.5 * (d + 4) * 2.0 ** -24


# The rows that have got through for one query, with their estimates.
cdef struct Sifted:
    Candidate* items
    Py_ssize_t count
    const double* query
    Shortlist* best
    double norm, margin
    double reach  # no neighbour has a larger estimate


@cython.final
cdef class Sieve(Scan):
    cdef Py_ssize_t width, block_panels
    cdef double scale, share
    cdef double* centre
    cdef float** query_panels
    cdef float** row_panels
    cdef float** limits  # reach - norm, as the tile wants it
    cdef Sifted** sifted
    cdef Candidate** sifted_items

    cdef int prepare(self, Problem problem, int workers) except -1:
        cdef Py_ssize_t d = problem.d, i, f
        cdef double spread = 0
        cdef int exponent
        self.plan(problem, workers, min(1020, 2**20 // d), ROWS)
        self.width, self.share = 4 * self.path.lanes, 28 * (d + 4) * 2.0 ** -24
        self.block_panels = min(ceil_div(problem.n, self.width), BLOCK_PANELS,
                                max(1, BLOCK_BYTES // 2 // (4 * (d + 1) * self.width)))
        self.centre = <double*>self.reserve(8 * d)
        find_centre(&problem.Q[0, 0], problem.m, d, self.centre)
        for i in range(CENTRE_SAMPLE):
            for f in range(d):
                spread = max(spread, fabs(problem.X[scattered(i, problem.n), f] - self.centre[f]))
        frexp(spread, &exponent)
        self.scale = ldexp(1, max(-400, min(400, -exponent)))
        self.query_panels = <float**>self.reserve_each(workers, 4 * (d + 1) * self.group)
        self.row_panels = <float**>self.reserve_each(
            workers, 4 * (d + 1) * self.width * self.block_panels
        )
        self.limits = <float**>self.reserve_each(workers, 4 * self.group)
        self.sifted = <Sifted**>self.reserve_each(workers, self.group * sizeof(Sifted))
        self.sifted_items = <Candidate**>self.reserve_each(
            workers, self.group * self.room * sizeof(Candidate)
        )
        return 0

    cdef void search(
        self, Py_ssize_t first, Py_ssize_t count, Py_ssize_t start, Py_ssize_t end, int worker
    ) noexcept nogil:
        cdef Py_ssize_t d = self.problem.d, panels = ceil_div(end - start, self.width)
        cdef Py_ssize_t blocks = ceil_div(panels, self.block_panels), block, held, top, i
        cdef Py_ssize_t stride = shuffling_stride(panels), panel = 0
        cdef Py_ssize_t tops[BLOCK_PANELS]
        cdef bint usable = self.pack_queries(first, count, worker)
        for block in range(blocks):
            held = min(self.block_panels, panels - block * self.block_panels)
            for i in range(held):
                top = tops[i] = start + panel * self.width
                panel = (panel + stride) % panels
                self.fetch_rows(start + panel * self.width)
                usable &= pack_panel(&self.problem.X[top, 0], end - top, d, self.centre, self.scale,
                                     self.width, self.row_panels[worker] + i * self.width * (d + 1))
            if not usable:
                self.unusable = self.stopping = True
            if self.cancelled(worker):
                return
            for i in range(ceil_div(count, ROWS)):
                self.sift(i * ROWS, tops, held, worker)
        for i in range(count):
            self.narrow(&self.sifted[worker][i])
            self.settle(&self.sifted[worker][i])

    cdef inline void fetch_rows(self, Py_ssize_t top) noexcept nogil:
        """Ask for a panel's rows early, as the hardware cannot foresee a scattered order."""
        cdef Py_ssize_t i, size = min(self.width, self.problem.n - top) * self.problem.d
        for i in range(0, min(size, 512), 8):
            prefetch(&self.problem.X[top, 0] + i)

    cdef bint pack_queries(self, Py_ssize_t first, Py_ssize_t count, int worker) noexcept nogil:
        cdef Py_ssize_t d = self.problem.d, i
        cdef float* panel = NULL
        cdef double norm
        cdef bint usable = True
        for i in range(self.group):
            self.limits[worker][i] = FLT_MAX if i < count else -INFINITY
        for i in range(count):
            if i % ROWS == 0:
                panel = self.query_panels[worker] + i * (d + 1)
                usable &= pack_panel(&self.problem.Q[first + i, 0], count - i, d, self.centre,
                                     -2 * self.scale, ROWS, panel)
            norm = panel[d * ROWS + i % ROWS] / 4.0
            self.sifted[worker][i] = Sifted(
                self.sifted_items[worker] + i * self.room, 0, &self.problem.Q[first + i, 0],
                &self.lists[worker][i], norm, sieve_margin(d) * (norm + 1e-25), FLT_MAX,
            )
        return usable

    cdef void sift(
        self, Py_ssize_t first, const Py_ssize_t* tops, Py_ssize_t panels, int worker
    ) noexcept nogil:
        """Take one panel of queries through the packed block of rows."""
        cdef float values[ROWS * 4 * MOST_LANES]
        cdef uint32_t hits[ROWS]
        cdef uint32_t queries, lanes
        cdef Py_ssize_t d = self.problem.d, width = self.width, panel = 0, i, lane
        cdef float* limits = self.limits[worker] + first
        cdef Sifted* sifted
        while True:
            panel += self.path.sieve(self.query_panels[worker] + first * (d + 1), limits,
                                     self.row_panels[worker] + panel * width * (d + 1),
                                     panels - panel, d, values, hits)
            if panel == panels:
                return
            queries = 0
            for i in range(ROWS):
                queries |= (hits[i] != 0) << i
            while queries:
                i = lowest_bit(queries)
                queries &= queries - 1
                sifted, lanes = &self.sifted[worker][first + i], hits[i]
                while lanes:
                    lane = lowest_bit(lanes)
                    lanes &= lanes - 1
                    sifted.items[sifted.count] = Candidate(
                        max(0.0, values[i * width + lane] + sifted.norm), tops[panel] + lane
                    )
                    sifted.count += 1
                    if sifted.count == self.room:
                        self.make_room(sifted)
                        limits[i] = <float>(sifted.reach - sifted.norm)
            panel += 1

    cdef void make_room(self, Sifted* sifted) noexcept nogil:
        self.narrow(sifted)
        if 2 * sifted.count > self.room + self.problem.k:  # estimates cannot tell these apart
            self.settle(sifted)

    cdef inline void tighten(self, Sifted* sifted, double square) noexcept nogil:
        """Use the knowledge that k rows lie within this scaled squared distance."""
        sifted.reach = min(sifted.reach, square * (1 + self.share) + sifted.margin)

    cdef void narrow(self, Sifted* sifted) noexcept nogil:
        """Drop the rows that k others are certain to beat."""
        cdef Py_ssize_t k = self.problem.k, kept = k, i
        if sifted.count <= k:
            return
        sort_range(sifted.items, sifted.count, k - 1, k)
        self.tighten(sifted, (sifted.items[k - 1].square + sifted.margin) / (1 - self.share))
        for i in range(k, sifted.count):
            sifted.items[kept] = sifted.items[i]
            kept += sifted.items[i].square <= sifted.reach
        sifted.count = kept

    cdef void settle(self, Sifted* sifted) noexcept nogil:
        """Measure the waiting rows in float64, and pass them on to the shortlist."""
        cdef Py_ssize_t i
        measure_candidates(sifted.query, &self.problem.X[0, 0], self.problem.d, sifted.items,
                           sifted.count)
        for i in range(sifted.count):
            offer(sifted.best, sifted.items[i].square, sifted.items[i].row)
        sifted.count = 0
        self.tighten(sifted, (sifted.best.limit + TINY_SQUARE) * self.scale * self.scale)
