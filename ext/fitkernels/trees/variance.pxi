# Variance, for the criterion "mse".

cimport cython
from libc.math cimport INFINITY, fabs, ldexp, sqrt


@cython.final
cdef class Variance(Criterion):
    """The score is  D² / (i (n - i)),  where D is the left side's sum less i times the mean."""

    cdef const double[::1] y
    cdef int unit, digits  # of exact sums

    def __init__(self, y):
        cdef int lowest = 2046, highest = 1
        cdef Py_ssize_t i
        self.y = y = as_float64(y, "y")
        for i in range(self.y.shape[0]):
            highest = max(highest, exponent_of(self.y[i]))
            lowest = min(lowest, exponent_of(self.y[i]) if self.y[i] else 2046)
        if highest == 2047:
            require_finite(y, "y")
        self.unit = min(lowest, highest)
        self.digits = (highest - self.unit + 53 + 62) // 32 + 2

    cdef void summarise(self, Summary* node, int worker) noexcept nogil:
        cdef double low = INFINITY, high = -INFINITY, total = 0, value
        cdef Py_ssize_t i
        for i in range(node.n):
            value = self.y[row_of(node.rows[i])]
            low, high = min(low, value), max(high, value)
        node.pure, node.scores_exact = low == high, False
        if node.pure:
            return
        # Measuring from the node's own lowest target removes any offset.
        node.scale = ldexp(1, 1024 - exponent_of(max(fabs(low), fabs(high))))
        node.origin = low * node.scale
        for i in range(node.n):
            total += self.y[row_of(node.rows[i])] * node.scale - node.origin
        node.total = total

    cdef void add_rows(self, Wide* total, const Entry* rows, Py_ssize_t n) noexcept nogil:
        cdef Py_ssize_t i
        for i in range(n):
            add_float(total, self.y[row_of(rows[i])], self.unit)
        carry(total)

    cdef double leaf(self, const Summary* node) noexcept nogil:
        cdef Wide total
        if node.pure:
            return self.y[row_of(node.rows[0])]
        clear(&total, self.digits)
        self.add_rows(&total, node.rows, node.n)
        return quotient(&total, self.unit, node.n)

    cdef double sweep(
        self, const Summary* node, const Entry* column, Contenders* contenders, int worker
    ) noexcept nogil:
        cdef double scale = node.scale, origin = node.origin, mean = node.total / node.n
        cdef double left = 0, top = 0, before = 0, n = node.n, excess, score
        cdef const double* y = &self.y[0]
        cdef Py_ssize_t cut
        for cut in range(1, node.n):
            left += y[row_of(column[cut - 1])] * scale - origin
            before += 1
            if differ(column[cut - 1], column[cut]):
                excess = left - before * mean
                score = excess * excess / (before * (n - before))
                top = max(top, score)
                consider(contenders, score, cut)
        return top

    cdef double floor(self, const Summary* node, double top) noexcept nogil:
        # D errs by less than (2n + 3) u total, with u = 2^-53. This allows over twice as much.
        cdef double error = (node.n + 8) * 2.0 ** -51 * node.total / sqrt(node.n - 1)
        cdef double root = max(0.0, sqrt(top) - 2 * error)
        return root * root

    cdef void rewind(self, const Summary* node, Prefix* prefix, int worker) noexcept nogil:
        clear(&prefix.left, self.digits)
        if not prefix.column:
            clear(&prefix.whole, self.digits)
            self.add_rows(&prefix.whole, node.rows, node.n)

    cdef void numerator(
        self, const Summary* node, Prefix* prefix, Py_ssize_t cut, Wide* result, int worker
    ) noexcept nogil:
        cdef Wide excess  # n D, which is an integer
        cdef int i
        self.add_rows(&prefix.left, prefix.column + prefix.count, cut - prefix.count)
        excess.size = self.digits
        for i in range(self.digits):
            excess.digits[i] = node.n * prefix.left.digits[i] - cut * prefix.whole.digits[i]
        make_positive(&excess)
        multiply(result, &excess, &excess)
