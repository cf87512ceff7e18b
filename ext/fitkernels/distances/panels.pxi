# Lays rows out for the vector tiles.
#
# A panel holds `width` rows column by column, then their squared norms: (d + 1) * width numbers.

cimport cython
from libc.math cimport INFINITY


cdef enum:
    BLOCK_BYTES = 192 * 1024  # of packed rows, to stay in the second-level cache
    CENTRE_SAMPLE = 9
    CENTRE_RANK = 4


cdef inline Py_ssize_t scattered(Py_ssize_t i, Py_ssize_t n) noexcept nogil:
    """The i-th of a sequence that covers range(n) evenly and falls in step with no period."""
    cdef double turns = (i + 1) * 0.6180339887498949
    return <Py_ssize_t>((turns - <Py_ssize_t>turns) * n)


cdef void find_centre(
    const double* rows, Py_ssize_t n, Py_ssize_t d, double* centre
) noexcept nogil:
    """The median of a few rows: near most of them, whatever the offset and the outliers."""
    cdef const double* sample[CENTRE_SAMPLE]
    cdef double least[CENTRE_RANK + 1]
    cdef double value
    cdef Py_ssize_t f, i, j
    for i in range(CENTRE_SAMPLE):
        sample[i] = rows + scattered(i, n) * d
    for f in range(d):
        for j in range(CENTRE_RANK + 1):
            least[j] = INFINITY
        for i in range(CENTRE_SAMPLE):
            value = sample[i][f]
            for j in range(CENTRE_RANK + 1):
                least[j], value = min(least[j], value), max(least[j], value)
        centre[f] = least[CENTRE_RANK]


cdef bint pack_panel(
    const double* rows, Py_ssize_t count, Py_ssize_t d, const double* centre, double scale,
    Py_ssize_t width, cython.floating* panel,
) noexcept nogil:
    """Pack (rows - centre) * scale. False if a row is not finite, or so long that it may overflow.

    Places beyond `count` get an infinite norm, which keeps them out of every result.
    """
    cdef cython.floating first, second, first_norm, second_norm
    cdef double longest = 1e30 if cython.floating is float else 1e300
    cdef const double* row
    cdef const double* next_row
    cdef bint usable = True
    cdef Py_ssize_t f, j
    for j in range(0, width, 2):  # two rows at a time, which compilers put in one vector
        row, next_row = rows + min(j, count - 1) * d, rows + min(j + 1, count - 1) * d
        first_norm = second_norm = 0
        for f in range(d):
            first = <cython.floating>((row[f] - centre[f]) * scale)
            second = <cython.floating>((next_row[f] - centre[f]) * scale)
            panel[f * width + j], panel[f * width + j + 1] = first, second
            first_norm += first * first
            second_norm += second * second
        panel[d * width + j], panel[d * width + j + 1] = first_norm, second_norm
        usable &= first_norm + second_norm < longest
    for j in range(count, width):
        panel[d * width + j] = INFINITY
    return usable
