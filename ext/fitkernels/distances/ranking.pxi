# The one number that ranks a row: its squared differences from the query, added from left to right
# in float64. Every method of search computes exactly this, so all give the same answer.

cdef enum:
    LINE = 128  # the most rows measured at once


cdef struct Candidate:
    double square
    Py_ssize_t row


cdef inline void measure_four(
    const double* query, const double** rows, Py_ssize_t d, double* squares
) noexcept nogil:
    """Four sums run together, to hide each other's latency."""
    cdef double sums[4]
    cdef double difference
    cdef Py_ssize_t j, f
    for j in range(4):
        sums[j] = 0
    for f in range(d):
        for j in range(4):
            difference = query[f] - rows[j][f]
            sums[j] += difference * difference
    for j in range(4):
        squares[j] = sums[j]


cdef inline void measure_short(
    const double* query, const double* first, Py_ssize_t count, Py_ssize_t d, double* squares
) noexcept nogil:
    cdef double total
    cdef Py_ssize_t i, f
    for i in range(count):
        total = 0
        for f in range(d):
            total += (query[f] - first[i * d + f]) * (query[f] - first[i * d + f])
        squares[i] = total


cdef void measure_line(
    const double* query, const double* first, Py_ssize_t count, Py_ssize_t d, double* squares
) noexcept nogil:
    """Measure consecutive rows. `squares` has room for `count` rounded up to a multiple of 4."""
    cdef const double* rows[4]
    cdef Py_ssize_t i, j
    if d == 2:  # with a constant d, the compiler vectorises across the rows
        measure_short(query, first, count, 2, squares)
    elif d == 3:
        measure_short(query, first, count, 3, squares)
    elif d == 4:
        measure_short(query, first, count, 4, squares)
    else:
        for i in range(0, count, 4):
            for j in range(4):
                rows[j] = first + min(i + j, count - 1) * d
            measure_four(query, rows, d, squares + i)


cdef void measure_candidates(
    const double* query, const double* X, Py_ssize_t d, Candidate* items, Py_ssize_t count
) noexcept nogil:
    cdef const double* rows[4]
    cdef double squares[4]
    cdef Py_ssize_t i, j
    for i in range(0, count, 4):
        for j in range(4):
            rows[j] = X + items[min(i + j, count - 1)].row * d
            prefetch(X + items[min(i + j + 4, count - 1)].row * d)
        measure_four(query, rows, d, squares)
        for j in range(min(4, count - i)):
            items[i + j].square = squares[j]
