# predict_tree: walks blocks of rows down the tree, level by level.
#
# Reading a dict costs as much as dozens of steps, so only the top of the tree is read in advance,
# and the rest as rows arrive there. One row through a huge tree reads one path.

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.ref cimport PyObject
from libc.math cimport log2
from libc.stdint cimport int64_t, uint32_t

import numpy as np


cdef enum:
    WALK_ROWS = 256
    STRIDE = 3  # levels between looks at which rows have stopped


cdef void step_down(
    const Table* table, const Signpost* posts, const Py_ssize_t* rows, uint32_t* at,
    Py_ssize_t count,
) noexcept nogil:
    """The rows do not depend on each other, so their loads overlap and nothing is mispredicted."""
    cdef Table local = table[0]
    cdef const Signpost* post
    cdef Py_ssize_t i
    for i in range(count):
        post = &posts[at[i]]
        at[i] = post.left + (cell(&local, rows[i], post.feature) > post.threshold)


cdef void walk_rows(
    const Table* table, const Signpost* posts, const Py_ssize_t* chosen, Py_ssize_t count,
    int stride, int64_t* places,
) noexcept nogil:
    """Move the chosen rows from their places to where the splits that have been read end."""
    cdef Py_ssize_t rows[WALK_ROWS]
    cdef uint32_t at[WALK_ROWS]
    cdef unsigned char moving[WALK_ROWS]
    cdef Py_ssize_t kept, row, i
    cdef uint32_t place
    for i in range(count):
        rows[i], at[i] = chosen[i], <uint32_t>places[chosen[i]]
    while count:
        for _ in range(stride):
            step_down(table, posts, rows, at, count)
        kept = 0
        for i in range(count):
            moving[i] = posts[at[i]].left != at[i]
            kept += moving[i]
        if kept == count:
            continue
        kept = 0
        for i in range(count):
            row, place = rows[i], at[i]
            places[row], rows[kept], at[kept] = place, row, place
            kept += moving[i]
        count = kept


@cython.final
cdef class Walk(Job):
    cdef Table table
    cdef FlatTree tree
    cdef int64_t[::1] places  # by row: its node, and in the end its prediction
    cdef bint met_non_finite

    cdef predict(self, root, X):
        X = as_table(X, "X", &self.table)
        cdef Py_ssize_t n = self.table.rows, block
        self.places = result = np.zeros(n, INT64)
        self.tree = FlatTree(root, self.table.columns)
        cdef bint complete = self.read_top(n if n > 64 else 0)
        self.run(<Step>Walk.walk_known, ceil_div(n, WALK_ROWS),
                 workers_for(n * (2 * log2(self.tree.size) + self.table.columns / 2.0)))
        if self.met_non_finite:
            require_finite(X, "X")
        if not complete:
            for block in range(ceil_div(n, WALK_ROWS)):
                self.walk_unknown(block * WALK_ROWS, min((block + 1) * WALK_ROWS, n))
        return self.leaf_values(result)

    cdef bint read_top(self, Py_ssize_t most) except -1:
        """Read so many nodes, level by level. True if that was the whole tree."""
        cdef Py_ssize_t index = 0
        cdef bint sound = True
        while index < min(self.tree.size, most):
            if index + 16 < self.tree.size:
                prefetch(self.tree.notes[index + 16].source)
                self.tree.fetch(index + 8)
            try:
                self.tree.read(index)
            except ValueError:
                sound = False  # it stays unread, and is reported if a row gets there
            index += 1
            if index % 4096 == 0:
                PyErr_CheckSignals()
        return sound and index == self.tree.size

    cdef void walk_known(self, Py_ssize_t task, int _worker) noexcept nogil:
        cdef Py_ssize_t rows[WALK_ROWS]
        cdef Py_ssize_t start = task * WALK_ROWS, count = min(WALK_ROWS, self.table.rows - start), i
        if not rows_are_finite(&self.table, start, start + count):
            self.met_non_finite = True
        for i in range(count):
            rows[i] = start + i
        walk_rows(&self.table, self.tree.posts, rows, count, STRIDE, &self.places[0])

    cdef int walk_unknown(self, Py_ssize_t start, Py_ssize_t end) except -1:
        """Take a block of rows the rest of the way, reading dicts as they are reached."""
        cdef Py_ssize_t rows[WALK_ROWS]
        cdef PyObject* passed[WALK_ROWS]  # a dict on each row's path, renewed ever less often
        cdef Py_ssize_t count = end - start, rounds = 0, kept, place, i
        cdef int64_t* places = &self.places[0]
        cdef FlatTree tree = self.tree
        for i in range(count):
            rows[i], passed[i] = start + i, NULL
        while True:
            kept = 0
            for i in range(count):
                if tree.notes[places[rows[i]]].kind & (UNREAD | SPLIT):
                    tree.fetch(places[rows[i]])
                    rows[kept] = rows[i]
                    kept += 1
            if not kept:
                return 0
            count, rounds = kept, rounds + 1
            for i in range(count):
                place = places[rows[i]]
                if tree.notes[place].source == passed[rows[i] - start]:
                    raise ValueError("the tree has a cycle: a node is its own descendant")
                if rounds & (rounds - 1) == 0:
                    passed[rows[i] - start] = tree.notes[place].source
                if tree.notes[place].kind == UNREAD:
                    tree.read(place)
            walk_rows(&self.table, tree.posts, rows, count, 1, places)
            PyErr_CheckSignals()

    cdef leaf_values(self, result):
        """Replace each row's node by its value, in a type that holds all of them."""
        cdef const Note* notes = self.tree.notes
        cdef Py_ssize_t i
        cdef int kinds = 0
        cdef Number value
        with nogil:
            for i in range(self.table.rows):
                kinds |= notes[self.places[i]].kind
        if kinds & OTHER_LEAF:
            reached = np.flatnonzero(np.bincount(result))
            labels = [(<object>notes[<Py_ssize_t>place].source)[VALUE] for place in reached]
            alike = len({type(label) for label in labels}) == 1 and type(labels[0]) is not int
            slots = np.empty(self.tree.size, np.intp)
            slots[reached] = np.arange(len(reached))
            return np.array(labels, dtype=None if alike else object)[slots[result]]
        with nogil:
            for i in range(self.table.rows):
                value = notes[self.places[i]].value
                if kinds != INTEGER_LEAF and notes[self.places[i]].kind == INTEGER_LEAF:
                    value.real = <double>value.integer
                self.places[i] = value.integer
        return result if kinds == INTEGER_LEAF else result.view(FLOAT64)


def predict_tree(tree, X):
    """Return the value of the leaf that each row of X reaches, for a tree in `fit_tree`'s form.

    The result is int64 if all those values are integers, and float64 if any is a float.
    """
    return Walk().predict(tree, X)
