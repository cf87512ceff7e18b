# Keeps the k best of a stream of candidates: by squared distance, then by row number.

from libc.math cimport INFINITY


cdef enum:
    SORTED_UP_TO = 12  # a longer list gathers a surplus and sheds it now and then


cdef struct Candidate:
    double square
    Py_ssize_t row


cdef struct Shortlist:
    Candidate* items
    Py_ssize_t count, k
    double limit  # nothing farther can be among the k best


cdef inline bint precedes(Candidate a, Candidate b) noexcept nogil:
    return (a.square < b.square) | ((a.square == b.square) & (a.row < b.row))


cdef inline void insert_sorted(Candidate* items, Py_ssize_t count, Candidate new) noexcept nogil:
    while count and precedes(new, items[count - 1]):
        items[count] = items[count - 1]
        count -= 1
    items[count] = new


cdef Py_ssize_t partition_candidates(Candidate* items, Py_ssize_t count) noexcept nogil:
    """Put a pivot in its sorted place, which is returned. The loop has no branch to mispredict."""
    cdef Py_ssize_t a = scattered(count, count), b = count // 2, c = scattered(count + 1, count)
    cdef Py_ssize_t before = 0, i
    cdef Candidate pivot, item
    if precedes(items[b], items[a]):
        a, b = b, a
    if precedes(items[c], items[b]):
        b = a if precedes(items[c], items[a]) else c
    pivot, items[b] = items[b], items[count - 1]
    for i in range(count - 1):
        item = items[i]
        items[i] = items[before]
        items[before] = item
        before += precedes(item, pivot)
    items[count - 1] = items[before]
    items[before] = pivot
    return before


cdef void sort_range(
    Candidate* items, Py_ssize_t count, Py_ssize_t start, Py_ssize_t end
) noexcept nogil:
    """Give places start to end what a full sort would, with the better items before them."""
    cdef Py_ssize_t middle, i
    while count > 8:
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
    for i in range(1, count):
        insert_sorted(items, i, items[i])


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
