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
    """An integer that sorts as the value does: 2^63, plus or minus the bits of its magnitude."""
    cdef uint64_t bits = bits_of(value), negative = bits >> 63
    return (bits ^ ((0 - negative) | <uint64_t>1 << 63)) + negative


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


cdef inline void count_digits(
    const Entry* entries, Py_ssize_t count, uint32_t* counts, int shift, uint64_t mask
) noexcept nogil:
    cdef uint64_t digits[BATCH]
    cdef Py_ssize_t i
    for i in range(count):
        digits[i] = entries[i] >> shift & mask
    for i in range(count):
        counts[digits[i]] += 1


cdef inline void place_by_digit(
    const Entry* entries, Py_ssize_t count, uint32_t* places, int shift, uint64_t mask, Entry* to
) noexcept nogil:
    cdef Entry batch[BATCH]
    cdef uint32_t taken[BATCH]
    cdef Py_ssize_t i
    for i in range(count):
        batch[i] = entries[i]
    for i in range(count):
        taken[i] = places[batch[i] >> shift & mask]
        places[batch[i] >> shift & mask] = taken[i] + 1
    for i in range(count):
        to[taken[i]] = batch[i]


cdef void sort_by_digit(
    const Entry* entries, Py_ssize_t n, int shift, int bits, Entry* to
) noexcept nogil:
    cdef uint32_t places[1 << DIGIT_BITS]
    cdef uint32_t total = 0
    cdef uint64_t mask = (1 << bits) - 1
    cdef Py_ssize_t batches = n // BATCH, i
    memset(places, 0, sizeof(uint32_t) << bits)
    for i in range(batches):
        count_digits(entries + i * BATCH, BATCH, places, shift, mask)
    count_digits(entries + batches * BATCH, n % BATCH, places, shift, mask)
    for i in range(1 << bits):
        places[i], total = total, total + places[i]
    for i in range(batches):
        place_by_digit(entries + i * BATCH, BATCH, places, shift, mask, to)
    place_by_digit(entries + batches * BATCH, n % BATCH, places, shift, mask, to)


cdef inline int bit_length(uint64_t value) noexcept nogil:
    cdef int length = 0, step = 32
    while step:
        length += step * (value >> length >> step != 0)
        step //= 2
    return length + (value != 0)


cdef void rank_rows(
    const uint64_t* keys, Entry* rows, Entry* spare, Py_ssize_t n, uint64_t rank, bint whole
) noexcept nogil:
    """Turn row numbers, a `whole` column or a run of it, into sorted entries ranked from `rank`.

    A radix sort on the leading bits in which keys differ settles most rows. The rest recurse.
    """
    if n <= 32:
        rank_few(keys, rows, n, rank)
        return
    cdef uint64_t low = keys[rows[0]], high = low, used = 0
    cdef Py_ssize_t start = 0, end, i
    for i in range(n):
        low, high, used = min(low, keys[rows[i]]), max(high, keys[rows[i]]), used | keys[rows[i]]
    if low == high:
        for i in range(n):
            rows[i] |= rank << ROW_BITS
        return
    cdef int most = DIGIT_BITS if n > 2048 else 8, length = bit_length(high - low)
    cdef int zeros = bit_length(used & (0 - used)) - 1  # whole numbers end in many
    cdef int shift = max(zeros, length - 3 * most), digits = <int>ceil_div(length - shift, most)
    cdef int bits = <int>ceil_div(length - shift, digits), digit
    cdef Entry* source = spare if digits % 2 else rows  # so that the last pass ends in `rows`
    cdef Entry* target = rows if digits % 2 else spare
    for i in range(n):
        source[i] = (keys[rows[i]] - low) >> shift << ROW_BITS | rows[i]
    for digit in range(digits):
        sort_by_digit(source, n, ROW_BITS + digit * bits, bits, target)
        source, target = target, source
    if whole and shift == zeros:  # no bit was left out, so the digits serve as ranks
        return
    while start < n:
        end = start + 1
        while end < n and not differ(rows[start], rows[end]):
            rows[end] = row_of(rows[end])
            end += 1
        rows[start] = row_of(rows[start])
        if end - start > 1:
            rank_rows(keys, rows + start, spare, end - start, rank + start, False)
        else:
            rows[start] |= (rank + start) << ROW_BITS
        start = end


cdef void sort_column(uint64_t* column, Entry* scratch, Py_ssize_t n) noexcept nogil:
    """Replace a column of sort keys by its sorted entries. The scratch holds 2n entries."""
    cdef Py_ssize_t i
    for i in range(n):
        scratch[i] = i
    rank_rows(column, scratch, scratch + n, n, 0, True)
    memcpy(column, scratch, n * sizeof(Entry))
