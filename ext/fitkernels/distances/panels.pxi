# Lays rows out for the vector tiles.
#
# A panel holds `width` rows column by column, then their squared norms: (d + 1) * width numbers.

cimport cython
from libc.math cimport INFINITY
from libc.string cimport memset


cdef enum:
    CENTRE_SAMPLE = 9
    CENTRE_RANK = 4


cdef inline Py_ssize_t scattered(Py_ssize_t i, Py_ssize_t n) noexcept nogil:
    """The i-th of a sequence that covers range(n) evenly and falls in step with no period."""
    cdef double turns = (i + 1) * 0.6180339887498949
    return <Py_ssize_t>((turns - <Py_ssize_t>turns) * n)


cdef void find_centre(const double* rows, Py_ssize_t n, Py_ssize_t d, double* centre) noexcept nogil:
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
    cdef cython.floating norms[4 * MOST_LANES]
    cdef double longest = 1e30 if cython.floating is float else 1e300
    cdef bint usable = True
    cdef Py_ssize_t f, j
    count = min(count, width)
    if count < width:
        memset(panel, 0, d * width * sizeof(cython.floating))
    for j in range(0, count - 1, 2):
        for f in range(d):
            panel[f * width + j] = <cython.floating>((rows[j * d + f] - centre[f]) * scale)
            panel[f * width + j + 1] = <cython.floating>((rows[j * d + d + f] - centre[f]) * scale)
    if count % 2:
        j = count - 1
        for f in range(d):
            panel[f * width + j] = <cython.floating>((rows[j * d + f] - centre[f]) * scale)
    for j in range(width):
        norms[j] = 0
    for f in range(d):
        for j in range(width):
            norms[j] += panel[f * width + j] * panel[f * width + j]
    for j in range(width):
        usable &= norms[j] < longest
        panel[d * width + j] = norms[j] if j < count else INFINITY
    return usable
