# Sorts a column once, into entries that stay sorted as nodes divide them.
#
# An entry is a row number with, above it, the rank of that row's value. Equal values share a rank.

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy, memset


ctypedef uint64_t Entry

cdef enum:
    ROW_BITS = 31
    MOST_ROWS = 0x7FFFFFFF
    DIGIT_BITS = 11  # three digits fit above the row number


cdef inline Py_ssize_t row_of(Entry entry) noexcept nogil:
    return entry & MOST_ROWS


cdef inline bint differ(Entry a, Entry b) noexcept nogil:
    return (a ^ b) > <Entry>MOST_ROWS


cdef inline uint64_t sort_key(double value) noexcept nogil:
    """An integer that sorts as the value does. Adding zero turns -0.0 into 0.0."""
    cdef uint64_t bits = bits_of(value + 0.0)
    return bits ^ ((0 - (bits >> 63)) | <uint64_t>1 << 63)


cdef void rank_few(const uint64_t* keys, Entry* rows, Py_ssize_t n, uint64_t rank) noexcept nogil:
    """A row's rank is the number of smaller keys, and its place follows its earlier equals."""
    cdef uint64_t own_keys[32]
    cdef Entry own_rows[32]
    cdef Py_ssize_t taken[32]
    cdef Py_ssize_t smaller, i, j
    for i in range(n):
        own_keys[i], own_rows[i], taken[i] = keys[rows[i]], rows[i], 0
    for i in range(n):
        smaller = 0
        for j in range(n):
            smaller += own_keys[j] < own_keys[i]
        rows[smaller + taken[smaller]] = (rank + smaller) << ROW_BITS | own_rows[i]
        taken[smaller] += 1


cdef void radix_sort(Entry* entries, Entry* spare, Py_ssize_t n, int bits) noexcept nogil:
    """Sort stably by the three digits of `bits` bits that lie above the row numbers."""
    cdef uint32_t counts[3][1 << DIGIT_BITS]
    cdef uint32_t* places
    cdef uint32_t total
    cdef uint64_t mask = (1 << bits) - 1
    cdef Entry* source = entries
    cdef Entry entry
    cdef Py_ssize_t i
    cdef int digit, shift
    for digit in range(3):
        memset(counts[digit], 0, sizeof(uint32_t) << bits)
    for i in range(n):
        entry = entries[i] >> ROW_BITS
        for digit in range(3):
            counts[digit][entry & mask] += 1
            entry >>= bits
    for digit in range(3):
        places, shift, total = counts[digit], ROW_BITS + digit * bits, 0
        if places[source[0] >> shift & mask] == n:
            continue
        for i in range(1 << bits):
            places[i], total = total, total + places[i]
        for i in range(n):
            entry = source[i]
            spare[places[entry >> shift & mask]] = entry
            places[entry >> shift & mask] += 1
        source, spare = spare, source
    if source != entries:
        memcpy(entries, source, n * sizeof(Entry))


cdef void rank_rows(
    const uint64_t* keys, Entry* rows, Entry* spare, Py_ssize_t n, uint64_t rank
) noexcept nogil:
    """Turn row numbers into sorted entries, whose ranks start at `rank`.

    The leading bits in which the keys differ sort most rows; runs that share them recurse.
    """
    cdef uint64_t low = keys[rows[0]], high = low
    cdef int bits = DIGIT_BITS if n > 2048 else 8, shift = 0
    cdef Py_ssize_t start = 0, end, i
    if n <= 32:
        rank_few(keys, rows, n, rank)
        return
    for i in range(n):
        low, high = min(low, keys[rows[i]]), max(high, keys[rows[i]])
    if low == high:
        for i in range(n):
            rows[i] |= rank << ROW_BITS
        return
    while (high - low) >> shift >> 3 * bits:
        shift += 1
    for i in range(n):
        rows[i] |= (keys[rows[i]] - low) >> shift << ROW_BITS
    radix_sort(rows, spare, n, bits)
    while start < n:
        end = start + 1
        while end < n and not differ(rows[start], rows[end]):
            rows[end] = row_of(rows[end])
            end += 1
        rows[start] = row_of(rows[start])
        if end - start > 1:
            rank_rows(keys, rows + start, spare, end - start, rank + start)
        else:
            rows[start] |= (rank + start) << ROW_BITS
        start = end


cdef void sort_column(uint64_t* column, Entry* scratch, Py_ssize_t n) noexcept nogil:
    """Replace a column of sort keys by its sorted entries. The scratch holds 2n entries."""
    cdef Py_ssize_t i
    for i in range(n):
        scratch[i] = i
    rank_rows(column, scratch, scratch + n, n, 0)
    memcpy(column, scratch, n * sizeof(Entry))
