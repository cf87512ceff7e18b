# How good a split is. A criterion scores every split quickly in float64, says how far below the
# top score the true best may lie, and scores those few again in exact integers.
#
# Splitting n rows after the first i scores  numerator / (i (n - i)),  and higher is better.

cimport cython
from libc.math cimport INFINITY, fabs, ldexp, sqrt
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memset

import numpy as np


# What a criterion knows of the rows in one node.
cdef struct Summary:
    const Entry* rows
    Py_ssize_t n
    bint pure
    bint scores_exact  # equal float64 scores mean equally good splits
    uint32_t* class_sizes  # Gini
    int64_t squares  # Gini: the sum of squared class sizes
    double scale, origin, total  # MSE: targets count as y * scale - origin, and sum to total


# Exact statistics of the first `count` entries of a column.
cdef struct Prefix:
    const Entry* column
    Py_ssize_t count
    int64_t squares, products  # Gini
    Wide left, whole  # MSE


# The cuts of a column that score at least `floor`.
cdef struct Contenders:
    double floor
    uint32_t* cuts
    Py_ssize_t count


cdef inline void consider(Contenders* contenders, double score, Py_ssize_t cut) noexcept nogil:
    if score >= contenders.floor:
        contenders.cuts[contenders.count] = <uint32_t>cut
        contenders.count += 1


cdef class Criterion(Memory):
    cdef int allow(self, int workers, Py_ssize_t cells) except -1:
        """Reserve scratch for as many of the workers as suits the input's size, and say how many."""
        return workers

    cdef void summarise(self, Summary* node, int worker) noexcept nogil:
        """Complete a summary whose rows are set."""

    cdef void forget(self, const Summary* node) noexcept nogil:
        """Finish with a summary, before its rows are moved."""

    cdef double leaf(self, const Summary* node) noexcept nogil:
        """The leaf's value, in the form that `leaf_object` takes."""

    cdef leaf_object(self, double value):
        return value

    cdef double sweep(
        self, const Summary* node, const Entry* column, Contenders* contenders, int worker
    ) noexcept nogil:
        """The top score of a column that is not constant."""

    cdef double floor(self, const Summary* node, double top) noexcept nogil:
        """The lowest score that rounding can have given to a truly best split."""

    cdef void rewind(self, const Summary* node, Prefix* prefix, int worker) noexcept nogil:
        """Empty a prefix. If its column is NULL, it is new to this node."""

    cdef void numerator(
        self, const Summary* node, Prefix* prefix, Py_ssize_t cut, Wide* result, int worker
    ) noexcept nogil:
        """Extend the prefix to `cut` entries, and give the exact numerator of its score."""


@cython.final
cdef class Gini(Criterion):
    """The score is  L / i + R / (n - i),  where L and R sum each side's squared class sizes."""

    cdef uint32_t* codes
    cdef Py_ssize_t classes
    cdef list labels  # by code; None where a code is just the label less `lowest`
    cdef int64_t lowest
    cdef uint32_t** class_sizes  # by worker, and all zero between nodes
    cdef uint32_t** left_sizes

    def __init__(self, y):
        cdef const int64_t[::1] values
        cdef int64_t highest
        cdef Py_ssize_t n = len(y), i
        self.codes = <uint32_t*>self.reserve(4 * n)
        if y.dtype.kind in "iu" and np.can_cast(y.dtype, INT64):
            values = np.require(y, INT64, "CA") if y.dtype is not INT64 or not y.flags.carray else y
            self.lowest = highest = values[0]
            for i in range(n):
                self.lowest, highest = min(self.lowest, values[i]), max(highest, values[i])
            if <uint64_t>highest - <uint64_t>self.lowest < <uint64_t>(64 + n // 16):
                self.classes = highest - self.lowest + 1
                for i in range(n):
                    self.codes[i] = <uint32_t>(values[i] - self.lowest)
                return
        labels = distinct_labels(y)
        self.labels, self.classes = labels.tolist(), len(labels)
        values = labels.searchsorted(y).astype(INT64, copy=False)
        for i in range(n):
            self.codes[i] = <uint32_t>values[i]

    cdef int allow(self, int workers, Py_ssize_t cells) except -1:
        workers = <int>min(workers, max(1, cells // self.classes))
        self.class_sizes = <uint32_t**>self.reserve_each(workers, 4 * self.classes)
        self.left_sizes = <uint32_t**>self.reserve_each(workers, 4 * self.classes)
        for worker in range(workers):
            memset(self.class_sizes[worker], 0, 4 * self.classes)
        return workers

    cdef inline void zero(self, uint32_t* sizes, const Summary* node) noexcept nogil:
        """Zero the sizes of the node's classes, in no more time than its rows take."""
        cdef Py_ssize_t i
        if self.classes <= 16 * node.n:
            memset(sizes, 0, 4 * self.classes)
        else:
            for i in range(node.n):
                sizes[self.codes[row_of(node.rows[i])]] = 0

    cdef void summarise(self, Summary* node, int worker) noexcept nogil:
        cdef uint32_t* sizes = self.class_sizes[worker]
        cdef uint32_t code
        cdef int64_t pairs = 0
        cdef Py_ssize_t i
        for i in range(node.n):
            code = self.codes[row_of(node.rows[i])]
            pairs += sizes[code]
            sizes[code] += 1
        node.class_sizes, node.squares = sizes, 2 * pairs + node.n
        node.pure = node.squares == <int64_t>node.n * node.n
        # Up to here a score is rounded once, and unequal scores differ by 16 / n^4: over an ulp.
        node.scores_exact = node.n <= 2048

    cdef void forget(self, const Summary* node) noexcept nogil:
        self.zero(node.class_sizes, node)

    cdef double leaf(self, const Summary* node) noexcept nogil:
        cdef const uint32_t* sizes = node.class_sizes
        cdef uint32_t best = self.codes[row_of(node.rows[0])], code
        cdef Py_ssize_t i
        for i in range(min(node.n, self.classes)):
            code = self.codes[row_of(node.rows[i])] if node.n < self.classes else <uint32_t>i
            if sizes[code] > sizes[best] or (sizes[code] == sizes[best] and code < best):
                best = code
        return best

    cdef leaf_object(self, double value):
        if self.labels is None:
            return self.lowest + <int64_t>value
        return self.labels[<Py_ssize_t>value]

    cdef double sweep(
        self, const Summary* node, const Entry* column, Contenders* contenders, int worker
    ) noexcept nogil:
        cdef uint32_t* left = self.left_sizes[worker]
        cdef const uint32_t* codes = self.codes
        cdef const uint32_t* sizes = node.class_sizes
        cdef int64_t squares = 0, products = 0, whole = node.squares
        cdef Py_ssize_t n = node.n, cut
        cdef double top = 0, score, before, after
        self.zero(left, node)
        for cut in range(1, n):
            move_left(codes[row_of(column[cut - 1])], sizes, left, &squares, &products)
            if differ(column[cut - 1], column[cut]):
                before, after = cut, n - cut
                score = squares * after + (whole - products + squares - products) * before
                score /= before * after
                top = max(top, score)
                consider(contenders, score, cut)
        return top

    cdef double floor(self, const Summary* node, double top) noexcept nogil:
        return top if node.scores_exact else top * (1 - 2.0 ** -49)  # five roundings each way

    cdef void rewind(self, const Summary* node, Prefix* prefix, int worker) noexcept nogil:
        prefix.squares = prefix.products = 0
        self.zero(self.left_sizes[worker], node)

    cdef void numerator(
        self, const Summary* node, Prefix* prefix, Py_ssize_t cut, Wide* result, int worker
    ) noexcept nogil:
        cdef Wide squares, rows
        cdef Py_ssize_t i
        for i in range(prefix.count, cut):
            move_left(self.codes[row_of(prefix.column[i])], node.class_sizes,
                      self.left_sizes[worker], &prefix.squares, &prefix.products)
        clear(result, 3)
        assign(&squares, prefix.squares)
        assign(&rows, node.n - cut)
        add_product(result, &rows, &squares)
        assign(&squares, node.squares - prefix.products + prefix.squares - prefix.products)
        assign(&rows, cut)
        add_product(result, &rows, &squares)
        trim(result)


cdef inline void move_left(
    uint32_t code, const uint32_t* sizes, uint32_t* left, int64_t* squares, int64_t* products
) noexcept nogil:
    """Keep the sums of left² and left * size over classes. That of right² follows from them."""
    squares[0] += 2 * <int64_t>left[code] + 1
    products[0] += sizes[code]
    left[code] += 1


cdef distinct_labels(y):
    if y.dtype.kind == "f":
        require_finite(y, "y")
    elif y.dtype.kind not in "biuUSO":
        raise ValueError(f"y must hold class labels, not {y.dtype}")
    try:
        ordered = np.sort(y)
    except TypeError as error:
        raise ValueError(f"y must hold labels that can be ordered: {error}") from None
    labels = ordered[np.append(True, ordered[1:] != ordered[:len(y) - 1])]
    if y.dtype.kind == "O" and any(v is None or v != v or v in (INFINITY, -INFINITY) for v in labels):
        raise ValueError("y contains None, NaN or infinity")
    return labels


@cython.final
cdef class Variance(Criterion):
    """The score is  D² / (i (n - i)),  where D is the left side's sum less i times the mean."""

    cdef const double[::1] y
    cdef int unit, digits  # of exact sums

    def __init__(self, y):
        cdef int lowest = 2046, highest = 1
        cdef Py_ssize_t i
        self.y = y = as_float64(y, "y")
        for i in range(self.y.shape[0]):
            highest = max(highest, exponent_of(self.y[i]))
            lowest = min(lowest, exponent_of(self.y[i]) if self.y[i] else 2046)
        if highest == 2047:
            require_finite(y, "y")
        self.unit = min(lowest, highest)
        self.digits = (highest - self.unit + 53 + 62) // 32 + 2

    cdef void summarise(self, Summary* node, int worker) noexcept nogil:
        cdef double low = INFINITY, high = -INFINITY, total = 0, value
        cdef Py_ssize_t i
        for i in range(node.n):
            value = self.y[row_of(node.rows[i])]
            low, high = min(low, value), max(high, value)
        node.pure, node.scores_exact = low == high, False
        if node.pure:
            return
        # Measuring from the node's own lowest target removes any offset.
        node.scale = ldexp(1, 1024 - exponent_of(max(fabs(low), fabs(high))))
        node.origin = low * node.scale
        for i in range(node.n):
            total += self.y[row_of(node.rows[i])] * node.scale - node.origin
        node.total = total

    cdef void add_rows(self, Wide* total, const Entry* rows, Py_ssize_t n) noexcept nogil:
        cdef Py_ssize_t i
        for i in range(n):
            add_float(total, self.y[row_of(rows[i])], self.unit)
        carry(total)

    cdef double leaf(self, const Summary* node) noexcept nogil:
        cdef Wide total
        if node.pure:
            return self.y[row_of(node.rows[0])]
        clear(&total, self.digits)
        self.add_rows(&total, node.rows, node.n)
        return quotient(&total, self.unit, node.n)

    cdef double sweep(
        self, const Summary* node, const Entry* column, Contenders* contenders, int worker
    ) noexcept nogil:
        cdef double scale = node.scale, origin = node.origin, mean = node.total / node.n
        cdef double left = 0, top = 0, before = 0, n = node.n, excess, score
        cdef const double* y = &self.y[0]
        cdef Py_ssize_t cut
        for cut in range(1, node.n):
            left += y[row_of(column[cut - 1])] * scale - origin
            before += 1
            if differ(column[cut - 1], column[cut]):
                excess = left - before * mean
                score = excess * excess / (before * (n - before))
                top = max(top, score)
                consider(contenders, score, cut)
        return top

    cdef double floor(self, const Summary* node, double top) noexcept nogil:
        # D errs by less than (2n + 3) u total, with u = 2^-53. This allows over twice as much.
        cdef double error = (node.n + 8) * 2.0 ** -51 * node.total / sqrt(node.n - 1)
        cdef double root = max(0.0, sqrt(top) - 2 * error)
        return root * root

    cdef void rewind(self, const Summary* node, Prefix* prefix, int worker) noexcept nogil:
        clear(&prefix.left, self.digits)
        if not prefix.column:
            clear(&prefix.whole, self.digits)
            self.add_rows(&prefix.whole, node.rows, node.n)

    cdef void numerator(
        self, const Summary* node, Prefix* prefix, Py_ssize_t cut, Wide* result, int worker
    ) noexcept nogil:
        cdef Wide excess  # n D, which is an integer
        cdef int i
        self.add_rows(&prefix.left, prefix.column + prefix.count, cut - prefix.count)
        excess.size = self.digits
        for i in range(self.digits):
            excess.digits[i] = node.n * prefix.left.digits[i] - cut * prefix.whole.digits[i]
        make_positive(&excess)
        multiply(result, &excess, &excess)
