# Integers wide enough to sum any float64 values exactly and square the sum, without the GIL.

from libc.math cimport ldexp
from libc.stdint cimport int64_t, uint32_t, uint64_t


cdef enum:
    # A sum spans 2046 exponents, 53 bits of fraction and two counts of 31 bits. It is squared,
    # then multiplied by two more counts: 2 * 69 + 2 digits.
    MOST_DIGITS = 140


# Base 2^32, lowest digit first. While summing, digits overflow or go negative until `carry`.
cdef struct Wide:
    int size
    int64_t digits[MOST_DIGITS]


cdef inline void clear(Wide* number, int size) noexcept nogil:
    cdef int i
    number.size = size
    for i in range(size):
        number.digits[i] = 0


cdef inline void assign(Wide* number, uint64_t value) noexcept nogil:
    number.digits[0], number.digits[1] = <uint32_t>value, value >> 32
    number.size = 2 if value >> 32 else 1


cdef inline int exponent_of(double value) noexcept nogil:
    """The e for which the value's last bit is worth 2^(e - 1075)."""
    return max(1, <int>(bits_of(value) >> 52 & 0x7FF))


cdef inline void add_float(Wide* total, double value, int unit) noexcept nogil:
    """Add a value to a total that counts in units of 2^(unit - 1075)."""
    cdef uint64_t bits = bits_of(value)
    cdef uint64_t fraction = (bits << 12 >> 12) | <uint64_t>(bits << 1 >> 53 != 0) << 52
    cdef int shift = max(0, exponent_of(value) - unit)  # only a zero lies below the unit
    cdef int64_t sign = 1 - 2 * <int64_t>(bits >> 63)
    cdef int64_t* digits = total.digits + (shift >> 5)
    cdef uint64_t upper = fraction >> (32 - (shift & 31))
    digits[0] += sign * <uint32_t>(fraction << (shift & 31))
    digits[1] += sign * <uint32_t>upper
    digits[2] += sign * <int64_t>(upper >> 32)


cdef inline void carry(Wide* number) noexcept nogil:
    """Bring every digit into range but the highest, which keeps the sign."""
    cdef int64_t running = 0
    cdef int i
    for i in range(number.size - 1):
        running += number.digits[i]
        number.digits[i] = <uint32_t>running
        running >>= 32
    number.digits[number.size - 1] += running


cdef inline void trim(Wide* number) noexcept nogil:
    while number.size > 1 and number.digits[number.size - 1] == 0:
        number.size -= 1


cdef bint make_positive(Wide* number) noexcept nogil:
    """Replace a number by its carried and trimmed magnitude. True if it was negative."""
    cdef int i
    carry(number)
    cdef bint negative = number.digits[number.size - 1] < 0
    if negative:
        for i in range(number.size):
            number.digits[i] = -number.digits[i]
        carry(number)
    trim(number)
    return negative


cdef void add_product(Wide* total, const Wide* a, const Wide* b) noexcept nogil:
    """Add a * b to a total that has room for it. All three are carried and not negative."""
    cdef uint64_t running
    cdef int i, j
    for i in range(a.size):
        running = 0
        for j in range(b.size):
            running += <uint64_t>a.digits[i] * <uint64_t>b.digits[j] + total.digits[i + j]
            total.digits[i + j] = <uint32_t>running
            running >>= 32
        j = i + b.size
        while running:
            running += total.digits[j]
            total.digits[j] = <uint32_t>running
            running >>= 32
            j += 1


cdef void multiply(Wide* product, const Wide* a, const Wide* b) noexcept nogil:
    clear(product, a.size + b.size)
    add_product(product, a, b)
    trim(product)


cdef bint exceeds(const Wide* a, const Wide* b) noexcept nogil:
    """Whether a > b, for trimmed numbers that are not negative."""
    cdef int i = a.size - 1
    if a.size != b.size:
        return a.size > b.size
    while i and a.digits[i] == b.digits[i]:
        i -= 1
    return a.digits[i] > b.digits[i]


cdef bint ratio_exceeds(
    const Wide* a, uint64_t a_divisor, const Wide* b, uint64_t b_divisor
) noexcept nogil:
    cdef Wide factor, left, right
    if a_divisor == b_divisor:
        return exceeds(a, b)
    assign(&factor, b_divisor)
    multiply(&left, &factor, a)
    assign(&factor, a_divisor)
    multiply(&right, &factor, b)
    return exceeds(&left, &right)


cdef double quotient(Wide* total, int unit, Py_ssize_t count) noexcept nogil:
    """A sum made by `add_float`, divided by a count. The sum is used up."""
    cdef bint negative = make_positive(total)
    cdef int lowest = max(0, total.size - 4), i
    cdef double leading = 0
    for i in range(total.size - 1, lowest - 1, -1):
        leading = leading * 2.0 ** 32 + total.digits[i]
    return ldexp((-leading if negative else leading) / count, 32 * lowest + unit - 1075)
