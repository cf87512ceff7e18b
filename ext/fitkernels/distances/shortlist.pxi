# Keeps the k best of a stream of candidates: by squared distance, then by row number.

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t


cdef enum:
    FEW = 8
    SORTED_UP_TO = 12  # a longer list gathers a surplus and sheds it now and then


cdef struct Shortlist:
    Candidate* items
    Py_ssize_t count, k
    double limit  # nothing farther can be among the k best


cdef inline bint precedes(Candidate a, Candidate b) noexcept nogil:
    # Squares are not negative, so their bits sort as they do.
    return bits_of(a.square) < bits_of(b.square) + (a.row < b.row)


cdef inline void insert_sorted(Candidate* items, Py_ssize_t count, Candidate new) noexcept nogil:
    while count and precedes(new, items[count - 1]):
        items[count] = items[count - 1]
        count -= 1
    items[count] = new


cdef inline void sort_few(Candidate* items, Py_ssize_t count) noexcept nogil:
    """Each item's place is the number that precede it, which takes no branch to find."""
    cdef Candidate copies[FEW]
    cdef Py_ssize_t places[FEW]
    cdef Py_ssize_t place, i, j
    for i in range(count):
        copies[i], place = items[i], 0
        for j in range(count):
            place += precedes(items[j], copies[i])
        places[i] = place
    for i in range(count):
        items[places[i]] = copies[i]


cdef Py_ssize_t partition_candidates(Candidate* items, Py_ssize_t count) noexcept nogil:
    """Put the median of three in its sorted place, which is returned."""
    cdef Py_ssize_t a = scattered(count, count), b = count // 2, c = scattered(count + 1, count)
    cdef Py_ssize_t last = count - 1, before = 0, first = 0, i
    cdef bint a_b = precedes(items[a], items[b]), b_c = precedes(items[b], items[c])
    cdef bint a_c = precedes(items[a], items[c])
    cdef uint32_t mask
    b += (a_b != b_c) * (a - b + (a_b == a_c) * (c - a))
    cdef Candidate pivot = items[b]
    items[b] = items[last]
    while first < last:
        mask = 0
        for i in range(min(first + MASK_BITS, last) - 1, first - 1, -1):
            mask = 2 * mask + precedes(items[i], pivot)
        while mask:
            i = first + lowest_bit(mask)
            mask &= mask - 1
            items[i], items[before] = items[before], items[i]
            before += 1
        first += MASK_BITS
    items[last] = items[before]
    items[before] = pivot
    return before


cdef void sort_range(
    Candidate* items, Py_ssize_t count, Py_ssize_t start, Py_ssize_t end
) noexcept nogil:
    """Give places start to end what a full sort would, with the better items before them."""
    cdef Py_ssize_t middle
    while count > FEW:
        middle = partition_candidates(items, count)
        if middle + 1 < end:
            if start < middle:
                sort_range(items, middle, start, middle)
            middle += 1
            items, count, start, end = items + middle, count - middle, start - middle, end - middle
        elif start < middle:
            count = middle
        else:
            return
    sort_few(items, count)


cdef inline Py_ssize_t shortlist_room(Py_ssize_t k) noexcept nogil:
    return 2 * k + 8


cdef inline Shortlist empty_shortlist(Candidate* items, Py_ssize_t k) noexcept nogil:
    return Shortlist(items, 0, k, INFINITY)


cdef void shed_surplus(Shortlist* best) noexcept nogil:
    if best.count >= best.k:
        sort_range(best.items, best.count, best.k - 1, best.k)
        best.count, best.limit = best.k, best.items[best.k - 1].square


cdef inline void offer(Shortlist* best, double square, Py_ssize_t row) noexcept nogil:
    if not square <= best.limit:
        return
    if best.k <= SORTED_UP_TO:
        insert_sorted(best.items, best.count, Candidate(square, row))
        best.count = min(best.count + 1, best.k)
        if best.count == best.k:
            best.limit = best.items[best.k - 1].square
    else:
        best.items[best.count] = Candidate(square, row)
        best.count += 1
        if best.count == 2 * best.k:
            shed_surplus(best)
