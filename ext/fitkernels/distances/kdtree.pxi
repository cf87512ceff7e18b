# Neighbour search in few dimensions: a k-d tree whose leaves are measured a vector at a time.
#
# The distance to a box is summed in the same order as the distance to a row, and rounding is
# monotonic, so it never exceeds that of a row inside: pruning needs no margin.

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy, memset

import numpy as np


cdef enum:
    DEEPEST_CELL = 200  # bounds the recursion; a leaf may be of any size
    CELL_SAMPLE = 16  # rows that choose a cut
    QUERIES_A_TASK = 64


cdef struct Cell:
    double cut  # rows up to this go to the next cell, and the others to cell `right`
    uint32_t start, count
    uint32_t right  # 0 in a leaf
    uint32_t column


# A cell yet to be built, which may use `room` places in the array of cells, from `cell` on.
cdef struct Plot:
    Py_ssize_t cell, room, start, count, depth


@cython.final
cdef class KdTree(Job):
    cdef Problem problem
    cdef Py_ssize_t d, leaf_size
    cdef Cell* cells
    cdef double* boxes  # by cell: the d lowest coordinates, then the d highest
    cdef uint32_t* rows  # grouped by leaf, and ascending within one
    cdef uint32_t* spare
    cdef double* points  # in the order of `rows`, column by column within each bundle
    cdef Plot* plots  # the top of the tree, as a binary heap
    cdef Py_ssize_t first_plot, plot_count
    cdef Candidate** items
    cdef uint64_t[::1] order  # a cell, and below it a query that lies there
    cdef bint ordered, met_non_finite

    cdef int build(self, Problem problem, Py_ssize_t leaf_size, int workers) except -1:
        cdef Py_ssize_t n = problem.n, d = problem.d, room = 1 + 6 * n // leaf_size, i
        self.problem, self.d, self.leaf_size = problem, d, leaf_size
        self.cells = <Cell*>self.reserve(room * sizeof(Cell))
        self.boxes = <double*>self.reserve(room * 16 * d)
        self.rows = <uint32_t*>self.reserve(4 * n)
        self.spare = <uint32_t*>self.reserve(4 * n)
        self.points = <double*>self.reserve(8 * (n * d + BUNDLE))
        memset(self.points + n * d, 0, 8 * BUNDLE)
        self.plot_count = 1
        while workers > 1 and self.plot_count < 4 * workers:
            self.plot_count *= 2
        self.plots = <Plot*>self.reserve(2 * self.plot_count * sizeof(Plot))
        self.plots[1] = Plot(0, room, 0, n, 0)
        with nogil:
            self.met_non_finite = not all_finite(&problem.X[0, 0], n * d)
            for i in range(n):
                self.rows[i] = <uint32_t>i
        if self.met_non_finite:
            return 0
        self.first_plot = 1
        while self.first_plot < self.plot_count:
            self.run(<Step>KdTree.build_top, self.first_plot, share_of(workers, 3.0 * n))
            self.first_plot *= 2
        self.run(<Step>KdTree.build_bottom, self.plot_count, workers)
        for i in range(self.plot_count - 1, 0, -1):
            if self.plots[2 * i].count:
                self.join_boxes(self.plots[i].cell)
        return 0

    cdef void build_top(self, Py_ssize_t task, int _worker) noexcept nogil:
        cdef Py_ssize_t i = self.first_plot + task
        if not (self.plots[i].count and self.divide(self.plots[i], &self.plots[2 * i])):
            self.plots[2 * i].count = self.plots[2 * i + 1].count = 0

    cdef void build_bottom(self, Py_ssize_t task, int worker) noexcept nogil:
        if self.plots[self.first_plot + task].count:
            self.build_below(self.plots[self.first_plot + task], worker)

    cdef void build_below(self, Plot plot, int worker) noexcept nogil:
        cdef Plot halves[2]
        if plot.count > 4096 and self.cancelled(worker):
            return
        if self.divide(plot, halves):
            self.build_below(halves[0], worker)
            self.build_below(halves[1], worker)
            if not self.stopping:
                self.join_boxes(plot.cell)

    cdef bint divide(self, Plot plot, Plot* halves) noexcept nogil:
        """Cut the plot into two halves, or else make it a leaf and return False."""
        cdef Cell* cell = &self.cells[plot.cell]
        cell[0] = Cell(0, <uint32_t>plot.start, <uint32_t>plot.count, 0, 0)
        if plot.count <= self.leaf_size or plot.room < 3 or plot.depth == DEEPEST_CELL:
            self.fill_leaf(plot.cell)
            return False
        if not (self.choose_cut(plot.cell, max(1, plot.count // CELL_SAMPLE))
                or self.choose_cut(plot.cell, 1)):
            cell.count = <uint32_t>min(plot.count, self.problem.k)  # later copies can never win
            self.fill_leaf(plot.cell)
            return False
        cdef const double* column = &self.problem.X[0, cell.column]
        cdef uint32_t* rows = self.rows + plot.start
        cdef uint32_t* spare = self.spare + plot.start
        cdef uint32_t mask
        cdef Py_ssize_t left = 0, first = 0, d = self.d, count, i
        while first < plot.count:
            count, mask = min(MASK_BITS, plot.count - first), 0
            for i in range(first + count - 1, first - 1, -1):
                mask = 2 * mask + (column[rows[i] * d] <= cell.cut)
            left += deal(rows + first, count, mask, rows + left, spare + first - left)
            first += count
        memcpy(rows + left, spare, 4 * (plot.count - left))
        cdef Py_ssize_t room = 1 + (plot.room - 3) * left // plot.count
        cell.right = <uint32_t>(plot.cell + 1 + room)
        halves[0] = Plot(plot.cell + 1, room, plot.start, left, plot.depth + 1)
        halves[1] = Plot(cell.right, plot.room - 1 - room, plot.start + left, plot.count - left,
                         plot.depth + 1)
        return True

    cdef bint choose_cut(self, Py_ssize_t index, Py_ssize_t step) noexcept nogil:
        """Cut the widest column of every step-th row at its mean. False if these rows are equal."""
        cdef Cell* cell = &self.cells[index]
        cdef const uint32_t* rows = self.rows + cell.start
        cdef const double* X = &self.problem.X[0, 0]
        cdef double* low = self.boxes + 2 * self.d * index
        cdef double* high = low + self.d
        cdef Py_ssize_t d = self.d, count = cell.count // step, widest = 0, i, f
        cdef double total = 0
        rows += step // 2
        self.enclose(rows, count, step, low)
        for f in range(d):
            if high[f] - low[f] > high[widest] - low[widest]:
                widest = f
        for i in range(count):
            total += X[rows[i * step] * d + widest]
        cell.column, cell.cut = <uint32_t>widest, total / count
        if not low[widest] <= cell.cut < high[widest]:
            cell.cut = low[widest]
        return low[widest] < high[widest]

    cdef void enclose(
        self, const uint32_t* rows, Py_ssize_t count, Py_ssize_t step, double* box
    ) noexcept nogil:
        cdef Py_ssize_t d = self.d, i, f
        cdef const double* X = &self.problem.X[0, 0]
        cdef const double* row
        cdef double low, high, value
        if d <= 8:
            for f in range(d):
                low, high = INFINITY, -INFINITY
                for i in range(count):
                    value = X[rows[i * step] * d + f]
                    low, high = min(low, value), max(high, value)
                box[f], box[d + f] = low, high
            return
        for f in range(d):
            box[f], box[d + f] = INFINITY, -INFINITY
        for i in range(count):
            row = X + rows[i * step] * d
            for f in range(d):
                box[f], box[d + f] = min(box[f], row[f]), max(box[d + f], row[f])

    cdef void fill_leaf(self, Py_ssize_t index) noexcept nogil:
        cdef Py_ssize_t d = self.d, start = self.cells[index].start, bundle, first, count, i, f
        cdef Py_ssize_t end = start + self.cells[index].count
        cdef const double* row
        for bundle in range(ceil_div(end - start, BUNDLE)):
            first = start + bundle * BUNDLE
            count = min(BUNDLE, end - first)
            for i in range(count):
                row = &self.problem.X[self.rows[first + i], 0]
                for f in range(d):
                    self.points[first * d + f * count + i] = row[f]
        self.enclose(self.rows + start, end - start, 1, self.boxes + 2 * d * index)

    cdef void join_boxes(self, Py_ssize_t index) noexcept nogil:
        cdef Py_ssize_t d = self.d, f
        cdef double* box = self.boxes + 2 * d * index
        cdef const double* left = box + 2 * d
        cdef const double* right = self.boxes + 2 * d * self.cells[index].right
        for f in range(d):
            box[f], box[d + f] = min(left[f], right[f]), max(left[d + f], right[d + f])

    cdef inline double square_to_box(self, const double* query, Py_ssize_t index) noexcept nogil:
        cdef Py_ssize_t d = self.d, f
        cdef const double* box = self.boxes + 2 * d * index
        cdef double square = 0, gap
        for f in range(d):
            gap = query[f] - min(max(query[f], box[f]), box[d + f])
            square += gap * gap
        return square

    cdef inline Py_ssize_t nearer_half(self, const double* query, Py_ssize_t index) noexcept nogil:
        cdef const Cell* cell = &self.cells[index]
        return index + 1 + (cell.right - index - 1) * (query[cell.column] > cell.cut)

    cdef Py_ssize_t visit(
        self, const double* query, Py_ssize_t index, Shortlist* best
    ) noexcept nogil:
        """Search below a cell, nearer side first. Returns the work done, in rows measured."""
        cdef uint32_t skipped[DEEPEST_CELL]
        cdef double gaps[DEEPEST_CELL]
        cdef Py_ssize_t waiting = 0, work = 0, near
        cdef const Cell* cell
        cdef double gap
        while True:
            cell = &self.cells[index]
            while cell.right:
                gap = query[cell.column] - cell.cut
                near = self.nearer_half(query, index)
                skipped[waiting] = <uint32_t>(index + 1 + cell.right - near)
                gaps[waiting] = gap * gap
                waiting, index = waiting + 1, near
                cell = &self.cells[index]
            work += cell.count
            self.search_leaf(query, cell, best)
            while True:
                if waiting == 0:
                    return work
                waiting -= 1
                index = skipped[waiting]
                if gaps[waiting] <= best.limit:
                    work += 8
                    if self.square_to_box(query, index) <= best.limit:
                        break

    cdef inline void search_leaf(
        self, const double* query, const Cell* cell, Shortlist* best
    ) noexcept nogil:
        cdef double squares[BUNDLE]
        cdef Py_ssize_t start = cell.start, end = start + cell.count, bundle, first, i
        cdef uint32_t hits
        for bundle in range(ceil_div(end - start, BUNDLE)):
            first = start + bundle * BUNDLE
            hits = self.path.bundle(query, self.points + first * self.d, min(BUNDLE, end - first),
                                    self.d, best.limit, squares)
            while hits:
                i = lowest_bit(hits)
                hits &= hits - 1
                offer(best, squares[i], self.rows[first + i])

    cdef double typical_work(self, double enough) except -1:
        """The mean rows measured for a few queries, or for two if that is already `enough`."""
        cdef Py_ssize_t k = self.problem.k, work = 0, tried = 0
        cdef Candidate* items = <Candidate*>self.reserve(shortlist_room(k) * sizeof(Candidate))
        cdef Shortlist best
        with nogil:
            while tried < min(8, 1 + self.problem.m // 64) and (tried < 2 or work < enough * tried):
                best = empty_shortlist(items, k)
                work += self.visit(&self.problem.Q[scattered(tried, self.problem.m), 0], 0, &best)
                tried += 1
        return <double>work / tried

    cdef int solve(self, int workers) except -1:
        cdef Py_ssize_t m = self.problem.m, tasks = ceil_div(m, QUERIES_A_TASK)
        self.items = <Candidate**>self.reserve_each(
            workers, shortlist_room(self.problem.k) * sizeof(Candidate)
        )
        # Taken region by region, queries find their leaves in the cache.
        self.ordered = 8 * self.problem.n * self.d > 2 * BLOCK_BYTES and 512 < m < 2**32
        if self.ordered:
            self.order = order = np.empty(m, np.uint64)
            self.run(<Step>KdTree.locate, tasks, share_of(workers, 50.0 * m))
            order.sort()
        return self.run(<Step>KdTree.answer, tasks, workers)

    cdef void locate(self, Py_ssize_t task, int _worker) noexcept nogil:
        cdef Py_ssize_t first = task * QUERIES_A_TASK, query, index
        for query in range(first, min(first + QUERIES_A_TASK, self.problem.m)):
            index = 0
            while self.cells[index].right and self.cells[index].count > 256:
                index = self.nearer_half(&self.problem.Q[query, 0], index)
            self.order[query] = <uint64_t>index << 32 | query

    cdef void answer(self, Py_ssize_t task, int worker) noexcept nogil:
        cdef Py_ssize_t first = task * QUERIES_A_TASK, turn, query
        cdef Py_ssize_t last = min(first + QUERIES_A_TASK, self.problem.m)
        cdef Shortlist best
        for turn in range(first, last):
            query = <uint32_t>self.order[turn] if self.ordered else turn
            if self.ordered and turn + 1 < last:
                prefetch(&self.problem.Q[<uint32_t>self.order[turn + 1], 0])
                prefetch(&self.problem.out[<uint32_t>self.order[turn + 1], 0])
            best = empty_shortlist(self.items[worker], self.problem.k)
            if self.visit(&self.problem.Q[query, 0], 0, &best) > 4096 and self.cancelled(worker):
                return
            self.problem.record(query, best.items, best.count)
