# Gini impurity, for class labels of any kind.

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memset

import numpy as np


cdef enum:
    GATHER = 128  # labels fetched before any is counted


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
            values = y if y.dtype is INT64 and y.flags.carray else y.astype(INT64)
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
        workers = <int>min(workers, max(2, cells // 4 // self.classes))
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
        cdef int64_t squares = 0, products = 0, whole = node.squares, right
        cdef uint32_t gathered[GATHER]
        cdef Py_ssize_t cuts = node.n - 1, done = 0, count, i
        cdef double top = 0, before = 0, n = node.n, score
        self.zero(left, node)
        while done < cuts:
            count = min(GATHER, cuts - done)
            for i in range(count):
                gathered[i] = codes[row_of(column[done + i])]
            for i in range(count):
                move_left(gathered[i], sizes, left, &squares, &products)
                before += 1
                if differ(column[done + i], column[done + i + 1]):
                    right = whole - products + squares - products
                    score = (squares * (n - before) + right * before) / (before * (n - before))
                    top = max(top, score)
                    consider(contenders, score, done + i + 1)
            done += count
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
    for label in labels if y.dtype.kind == "O" else ():
        if label is None or label != label or label in (INFINITY, -INFINITY):
            raise ValueError(f"y contains {label}, which is no label")
    return labels
