# Divides items in two without a branch, by a mask that was worked out beforehand.
#
# Many virtual machines hold back a load until the address of every earlier store is known. A loop
# that tests an item and then stores it by the outcome runs there one cache miss at a time. So hot
# loops in this package read a batch first, and write afterwards.

from libc.stdint cimport uint32_t, uint64_t


cdef enum:
    MASK_BITS = 32
    BATCH = 4  # items held in registers, where a loop must write to a table


ctypedef fused Dealt:
    uint32_t
    uint64_t


cdef inline Py_ssize_t deal(
    const Dealt* items, Py_ssize_t count, uint32_t mask, Dealt* left, Dealt* right
) noexcept nogil:
    """Copy items, in order, to `left` where their bit is set and otherwise to `right`.

    Both need room for all, and `left` may trail `items`. Returns how many went left.
    """
    cdef Py_ssize_t taken = 0, i
    cdef Dealt item
    for i in range(count):
        item = items[i]
        left[taken] = right[i - taken] = item
        taken += mask & 1
        mask >>= 1
    return taken
