# Grows a tree from columns that are sorted once.
#
# A node owns the same span of every column. Splitting it moves the left rows to the front of each,
# in order, so both children are sorted too. Threads share the columns of a large node, and take
# whole subtrees further down.

cimport cython
from libc.math cimport INFINITY, log2
from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memcpy


cdef enum:
    MOST_SUBTREES = 256  # that wait for a thread at once
    KEY_ROWS = 512  # that one task turns into sort keys


cdef struct Node:
    double value  # the threshold, or the leaf's value
    int32_t feature  # -1 in a leaf
    uint32_t right  # the left child is the next node


# A node yet to be grown.
cdef struct Span:
    Py_ssize_t node, start, n
    Py_ssize_t levels  # that may still be added
    Py_ssize_t listed_in  # a column that holds the node's rows; a constant one is left stale


cdef struct Split:
    Py_ssize_t feature  # -1 if there is none
    Py_ssize_t cut  # the number of rows that go left


cdef inline Py_ssize_t most_nodes(Py_ssize_t n, Py_ssize_t levels) noexcept nogil:
    return 2 * (n if levels >= ROW_BITS else min(n, <Py_ssize_t>1 << levels)) - 1


cdef inline double threshold_between(double low, double high) noexcept nogil:
    cdef double middle = low / 2 + high / 2
    return middle if low <= middle < high else low


@cython.final
cdef class Grower(Job):
    cdef object X
    cdef Table table
    cdef Criterion criterion
    cdef Py_ssize_t n, d
    cdef int workers, column_workers
    cdef Entry* entries
    cdef Node* nodes
    cdef Entry** scratch  # by column worker; a subtree uses its own span of the first
    cdef double** scores  # by worker, then column
    cdef unsigned char** goes_left  # by worker, then row
    cdef bint split_pure_root, met_non_finite
    cdef Span shared_span  # the node whose columns the threads are sharing
    cdef const Summary* shared_summary
    cdef Py_ssize_t task_columns
    cdef Span subtrees[MOST_SUBTREES]
    cdef Py_ssize_t subtree_count

    cdef int fit(self, X, y, type criterion, max_depth) except -1:
        self.X = as_table(X, "X", &self.table)
        cdef Py_ssize_t n = self.table.rows, d = self.table.columns
        y = as_array(y, "y")
        if y.shape != (n,):
            raise ValueError(f"y must have shape ({n},) to match the rows of X, not {y.shape}")
        if max(n, d) > MOST_ROWS:
            raise ValueError(f"X may have at most {MOST_ROWS} rows and columns, not {(n, d)}")
        cdef Py_ssize_t levels = n if max_depth is None else min(n, max_depth)
        cdef double cells = <double>n * d
        self.n, self.d, self.criterion = n, d, criterion(y)
        self.workers = workers_for(cells * (15 + 4 * min(<double>levels, log2(n))))
        # Each worker has scratch of its own, so these caps keep memory within four times the input.
        self.workers = self.criterion.allow(<int>min(self.workers, 2 * d + 2), n * d)
        cdef Py_ssize_t sorters = max(2, d // (4 if self.table.single else 2))
        self.column_workers = <int>min(self.workers, d, sorters)
        self.entries = <Entry*>self.reserve(n * d * sizeof(Entry))
        self.nodes = <Node*>self.reserve(most_nodes(n, levels) * sizeof(Node))
        self.scratch = <Entry**>self.reserve_each(self.column_workers, 2 * n * sizeof(Entry))
        self.scores = <double**>self.reserve_each(self.workers, 8 * d)
        self.goes_left = <unsigned char**>self.reserve_each(self.workers, n if levels > 1 else 0)
        self.task_columns = ceil_div(4096, n)
        self.run(<Step>Grower.make_keys, ceil_div(n, KEY_ROWS), share_of(self.workers, 2 * cells))
        if self.met_non_finite:
            require_finite(self.X, "X")
        self.run(<Step>Grower.sort_columns, ceil_div(d, self.task_columns),
                 share_of(self.column_workers, 15 * cells))
        self.shared_span = Span(0, 0, n, levels, 0)
        return self.run(<Step>Grower.grow_all, 1, 1)

    cdef inline Entry* column(self, Py_ssize_t feature, const Span* span) noexcept nogil:
        return self.entries + feature * self.n + span.start

    cdef inline bint varies(self, Py_ssize_t feature, const Span* span) noexcept nogil:
        return differ(self.column(feature, span)[0], self.column(feature, span)[span.n - 1])

    cdef inline (Py_ssize_t, Py_ssize_t) columns_of(self, Py_ssize_t task) noexcept nogil:
        return task * self.task_columns, min((task + 1) * self.task_columns, self.d)

    cdef void make_keys(self, Py_ssize_t task, int _worker) noexcept nogil:
        cdef Py_ssize_t start = task * KEY_ROWS, end = min(start + KEY_ROWS, self.n), row, feature
        cdef Table table = self.table
        cdef Entry* column
        if not rows_are_finite(&table, start, end):
            self.met_non_finite = True
        for feature in range(self.d):
            column = self.entries + feature * self.n
            for row in range(start, end):
                column[row] = sort_key(cell(&table, row, feature))

    cdef void sort_columns(self, Py_ssize_t task, int worker) noexcept nogil:
        cdef Py_ssize_t first, last, feature
        first, last = self.columns_of(task)
        for feature in range(first, last):
            sort_column(self.entries + feature * self.n, self.scratch[worker], self.n)

    cdef void grow_all(self, Py_ssize_t _task, int _worker) noexcept nogil:
        self.grow(self.shared_span, 0, self.workers > 1)
        self.grow_waiting()

    cdef void grow_waiting(self) noexcept nogil:
        self.spread(<Step>Grower.grow_subtree, self.subtree_count, self.workers)
        self.subtree_count = 0

    cdef void grow_subtree(self, Py_ssize_t task, int worker) noexcept nogil:
        self.grow(self.subtrees[task], worker, False)

    cdef void grow(self, Span span, int worker, bint sharing) noexcept nogil:
        """Recurse on the smaller child and loop on the larger, so any depth fits the stack."""
        cdef Span children[2]
        cdef bint larger
        while not (span.n * self.d > 1024 and self.cancelled(worker)):
            if sharing and span.n * 4 * self.workers <= self.n:
                self.subtrees[self.subtree_count] = span
                self.subtree_count += 1
                if self.subtree_count == MOST_SUBTREES:
                    self.grow_waiting()
                return
            if not self.divide(&span, children, worker, sharing):
                return
            larger = children[1].n > children[0].n
            self.grow(children[not larger], worker, sharing)
            span = children[larger]

    cdef bint divide(
        self, const Span* span, Span* children, int worker, bint sharing
    ) noexcept nogil:
        """Write the node. If it is a split, arrange its rows for the children and return True."""
        cdef Summary summary
        cdef Split split = Split(-1, 0)
        cdef Py_ssize_t i
        summary.rows, summary.n = self.column(span.listed_in, span), span.n
        self.criterion.summarise(&summary, worker)
        if span.levels and (self.split_pure_root or not summary.pure):
            split = self.best_split(span, &summary, worker, sharing)
        if split.feature < 0:
            self.nodes[span.node] = Node(self.criterion.leaf(&summary), -1, 0)
        self.criterion.forget(&summary)
        if split.feature < 0:
            return False
        cdef const Entry* column = self.column(split.feature, span)
        cdef Py_ssize_t right = span.node + 1 + most_nodes(split.cut, span.levels - 1)
        cdef double low = cell(&self.table, row_of(column[split.cut - 1]), split.feature)
        cdef double high = cell(&self.table, row_of(column[split.cut]), split.feature)
        self.nodes[span.node] = Node(
            threshold_between(low, high), <int32_t>split.feature, <uint32_t>right
        )
        children[0] = Span(span.node + 1, span.start, split.cut, span.levels - 1, split.feature)
        children[1] = Span(right, span.start + split.cut, span.n - split.cut, span.levels - 1,
                           split.feature)
        if span.levels > 1 and span.n > 2 and self.d > 1:
            for i in range(span.n):
                self.goes_left[worker][row_of(column[i])] = i < split.cut
            if sharing:
                self.share_columns(<Step>Grower.partition_shared, span, 1.5)
            else:
                self.partition(span, 0, self.d, self.goes_left[worker],
                               self.scratch[0] + span.start)
        return True

    cdef void share_columns(self, Step step, const Span* span, double cost) noexcept nogil:
        self.shared_span, self.task_columns = span[0], ceil_div(4096, span.n)
        self.spread(step, ceil_div(self.d, self.task_columns),
                    share_of(self.column_workers, cost * span.n * self.d))

    cdef void score_shared(self, Py_ssize_t task, int worker) noexcept nogil:
        cdef Py_ssize_t first, last
        first, last = self.columns_of(task)
        self.score(&self.shared_span, self.shared_summary, first, last, self.scores[0], worker)

    cdef void partition_shared(self, Py_ssize_t task, int worker) noexcept nogil:
        cdef Py_ssize_t first, last
        first, last = self.columns_of(task)
        self.partition(&self.shared_span, first, last, self.goes_left[0], self.scratch[worker])

    cdef void score(
        self, const Span* span, const Summary* summary, Py_ssize_t first, Py_ssize_t last,
        double* scores, int worker,
    ) noexcept nogil:
        cdef Contenders nobody = Contenders(INFINITY, NULL, 0)
        cdef Py_ssize_t f
        for f in range(first, last):
            scores[f] = -1
            if self.varies(f, span):
                scores[f] = self.criterion.sweep(summary, self.column(f, span), &nobody, worker)

    cdef void partition(
        self, const Span* span, Py_ssize_t first, Py_ssize_t last, const unsigned char* goes_left,
        Entry* spare,
    ) noexcept nogil:
        cdef Py_ssize_t n = span.n, feature, left, done, count, i
        cdef Entry* column
        cdef uint32_t mask
        for feature in range(first, last):
            if feature == self.nodes[span.node].feature or not self.varies(feature, span):
                continue
            column, left, done = self.column(feature, span), 0, 0
            while done < n:
                count, mask = min(MASK_BITS, n - done), 0
                for i in range(done + count - 1, done - 1, -1):
                    mask = 2 * mask + goes_left[row_of(column[i])]
                left += deal(column + done, count, mask, column + left, spare + done - left)
                done += count
            memcpy(column + left, spare, (n - left) * sizeof(Entry))

    cdef Split first_split(self, const Span* span) noexcept nogil:
        cdef Py_ssize_t feature, cut = 1
        for feature in range(self.d):
            if self.varies(feature, span):
                while not differ(self.column(feature, span)[0], self.column(feature, span)[cut]):
                    cut += 1
                return Split(feature, cut)
        return Split(-1, 0)

    cdef Split best_split(
        self, const Span* span, const Summary* summary, int worker, bint sharing
    ) noexcept nogil:
        if summary.pure or span.n == 2:  # all splits are equally good
            return self.first_split(span)
        if sharing:
            self.shared_summary = summary
            self.share_columns(<Step>Grower.score_shared, span, 3)
        else:
            self.score(span, summary, 0, self.d, self.scores[worker], worker)
        return Split(-1, 0) if self.stopping else self.decide(span, summary, worker)

    cdef Split decide(self, const Span* span, const Summary* summary, int worker) noexcept nogil:
        """The first of the truly best splits, among those that scored near the top."""
        cdef const double* scores = self.scores[worker]
        cdef double top = -1
        cdef Py_ssize_t n = span.n, columns = 0, feature, cut, i
        cdef Split best = Split(-1, 0)
        cdef Prefix prefix
        cdef Wide numerators[2]
        cdef int leader = 0
        for feature in range(self.d):
            top = max(top, scores[feature])
        if top < 0:
            return best
        cdef Contenders contenders = Contenders(
            self.criterion.floor(summary, top), <uint32_t*>(self.scratch[0] + span.start), 0
        )
        for feature in range(self.d):
            columns += scores[feature] >= contenders.floor
        prefix.column = NULL
        for feature in range(self.d):
            if scores[feature] < contenders.floor or (n > 4096 and self.cancelled(worker)):
                continue
            contenders.count = 0
            self.criterion.sweep(summary, self.column(feature, span), &contenders, worker)
            if summary.scores_exact or columns == contenders.count == 1:
                return Split(feature, contenders.cuts[0])
            self.criterion.rewind(summary, &prefix, worker)
            prefix.column, prefix.count = self.column(feature, span), 0
            for i in range(contenders.count):
                cut = contenders.cuts[i]
                self.criterion.numerator(summary, &prefix, cut, &numerators[1 - leader], worker)
                prefix.count = cut
                if best.feature < 0 or ratio_exceeds(
                    &numerators[1 - leader], cut * (n - cut),
                    &numerators[leader], best.cut * (n - best.cut),
                ):
                    best, leader = Split(feature, cut), 1 - leader
        return best
