# How good a split is. A criterion scores every split quickly in float64, says how far below the
# top score the true best may lie, and scores those few again in exact integers.
#
# Splitting n rows after the first i scores  numerator / (i (n - i)),  and higher is better.

from libc.stdint cimport int64_t, uint32_t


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
        """Reserve scratch for as many of the workers as the input's size allows. Say how many."""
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
