# predict_tree: copies nested dicts into an array of steps, and walks rows down it in blocks.
#
# Reading a dict costs as much as dozens of steps, so only the top of the tree is read in advance,
# and the rest as rows arrive there. One row through a huge tree reads one path.

cimport cython
from cpython.dict cimport PyDict_Next
from cpython.exc cimport PyErr_CheckSignals
from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.ref cimport Py_INCREF, Py_XDECREF, PyObject
from libc.math cimport log2
from libc.stdint cimport int32_t, int64_t, uint32_t

import numbers
from collections.abc import Mapping

import numpy as np


cdef extern from "Python.h":
    ctypedef struct PyDictObject:
        void* ma_keys


cdef enum:
    WALK_ROWS = 256

    # What a waypoint is, if not a split. The kinds of leaf are bits, to be collected.
    UNREAD = -8
    INTEGER_LEAF = -1
    FLOAT_LEAF = -2
    OTHER_LEAF = -4


cdef union Number:
    double real  # a threshold, or a leaf's value
    int64_t integer


cdef struct Waypoint:
    Number number
    int32_t feature  # or one of the kinds above
    uint32_t left  # the right child follows it


cdef str FEATURE = "feature", THRESHOLD = "threshold", LEFT = "left", RIGHT = "right"
cdef str VALUE = "value"


cdef inline Py_ssize_t step_down(
    const Table* table, const Waypoint* tree, int64_t* places, Py_ssize_t* rows, Py_ssize_t count
) noexcept nogil:
    """Move rows that are at splits down a level. Keep and count those at a split again.

    The rows do not depend on each other, so their loads overlap and nothing is mispredicted.
    """
    cdef Py_ssize_t kept = 0, row, place, i
    cdef const Waypoint* at
    for i in range(count):
        row = rows[i]
        at = &tree[places[row]]
        place = at.left + (cell(table, row, at.feature) > at.number.real)
        places[row], rows[kept] = place, row
        kept += tree[place].feature >= 0
    return kept


@cython.final
cdef class Walk(Job):
    cdef Table table
    cdef Waypoint* tree
    cdef PyObject** sources  # by waypoint: its dict, or once read the value of an OTHER_LEAF
    cdef Py_ssize_t size, room
    cdef int64_t[::1] places  # by row: its waypoint, and in the end its prediction
    cdef bint met_non_finite

    def __dealloc__(self):
        for i in range(self.size):
            Py_XDECREF(self.sources[i])
        PyMem_Free(self.tree)
        PyMem_Free(self.sources)

    cdef predict(self, root, X):
        X = as_table(X, "X", &self.table)
        cdef Py_ssize_t n = self.table.rows, index = 0, block
        self.places = result = np.zeros(n, INT64)
        self.add(root)
        while index < min(self.size, n // 4):
            try:
                self.read(index)
            except ValueError:
                pass  # it stays unread, and is reported if a row gets there
            index += 1
        self.run(<Step>Walk.walk_known, ceil_div(n, WALK_ROWS),
                 workers_for(n * (2 * log2(self.size) + self.table.columns / 2.0)))
        if self.met_non_finite:
            require_finite(X, "X")
        if index < self.size or self.any_unread():
            for block in range(ceil_div(n, WALK_ROWS)):
                self.walk_unknown(block * WALK_ROWS, min((block + 1) * WALK_ROWS, n))
        return self.leaf_values(result)

    cdef bint any_unread(self) noexcept:
        for i in range(self.size):
            if self.tree[i].feature == UNREAD:
                return True
        return False

    cdef inline int add(self, node) except -1:
        if self.size == self.room:
            self.enlarge()
        Py_INCREF(node)
        self.sources[self.size], self.tree[self.size].feature = <PyObject*>node, UNREAD
        self.size += 1
        return 0

    cdef int enlarge(self) except -1:
        cdef Py_ssize_t room = max(256, 4 * self.room)
        cdef void* tree = PyMem_Realloc(self.tree, room * sizeof(Waypoint)) if room < 2**32 else NULL
        if not tree:
            raise MemoryError
        self.tree = <Waypoint*>tree
        cdef void* sources = PyMem_Realloc(self.sources, room * sizeof(PyObject*))
        if not sources:
            raise MemoryError
        self.sources, self.room = <PyObject**>sources, room
        return 0

    cdef int read(self, Py_ssize_t index) except -1:
        """Turn a dict into a waypoint, and add its children as unread ones."""
        cdef PyObject* key
        cdef PyObject* item
        cdef Py_ssize_t position = 0, unread
        node = <object>self.sources[index]
        feature = threshold = left = right = value = None
        # Going through the items and knowing the keys by address is quicker than looking them up.
        unread = len(<dict>node) if type(node) is dict else -1
        while unread > 0 and PyDict_Next(node, &position, &key, &item):
            if key == <PyObject*>FEATURE:
                feature = <object>item
            elif key == <PyObject*>THRESHOLD:
                threshold = <object>item
            elif key == <PyObject*>LEFT:
                left = <object>item
            elif key == <PyObject*>RIGHT:
                right = <object>item
            elif key == <PyObject*>VALUE:
                value = <object>item
            else:
                break
            unread -= 1
        if unread:
            if type(node) is not dict and not isinstance(node, Mapping):
                raise ValueError(f"a tree node must be a dict, not {type(node).__name__}")
            feature, threshold, value = node.get(FEATURE), node.get(THRESHOLD), node.get(VALUE)
            left, right = node.get(LEFT), node.get(RIGHT)
        if value is not None and left is None and right is None:
            return self.set_leaf(index, value)
        if feature is None or threshold is None or left is None or right is None:
            missing = [name for name in (FEATURE, THRESHOLD, LEFT, RIGHT) if node.get(name) is None]
            raise ValueError(
                "a tree node needs a 'value', or else 'feature', 'threshold', 'left' and 'right', "
                f"but one with the keys {list(node)} lacks {missing}"
            )
        cdef Waypoint split
        split.feature, split.left = self.as_feature(feature), <uint32_t>self.size
        split.number.real = as_threshold(threshold)
        self.add(left)
        self.add(right)
        self.tree[index] = split
        return 0

    cdef inline int32_t as_feature(self, feature) except -1:
        cdef int overflow
        if type(feature) is not int:
            feature = as_integer(feature, "a tree node's feature")
        cdef long long column = PyLong_AsLongLongAndOverflow(feature, &overflow)
        if not 0 <= column < min(self.table.columns, MOST_ROWS):
            raise ValueError(
                f"a tree node splits on feature {feature}, but X has {self.table.columns} columns"
            )
        return <int32_t>column

    cdef int set_leaf(self, Py_ssize_t index, value) except -1:
        cdef Waypoint* leaf = &self.tree[index]
        cdef int overflow = 0
        if type(value) is int or (type(value) is not float and isinstance(value, np.integer)):
            leaf.number.integer = PyLong_AsLongLongAndOverflow(value, &overflow)
            leaf.feature = OTHER_LEAF if overflow else INTEGER_LEAF
        elif type(value) is float or isinstance(value, np.floating):
            leaf.number.real = value
            if leaf.number.real - leaf.number.real != 0:
                raise ValueError(f"a leaf's value must not be NaN or infinity, but one is {value}")
            leaf.feature = FLOAT_LEAF
        elif isinstance(value, (str, bytes, np.bool_, numbers.Real)):
            leaf.feature = OTHER_LEAF
        else:
            raise ValueError(f"a leaf's value must be a number or a label, not {type(value).__name__}")
        return 0

    cdef void walk_known(self, Py_ssize_t task, int worker) noexcept nogil:
        """Take a block of rows as far as the tree has been read."""
        cdef Py_ssize_t rows[WALK_ROWS]
        cdef Py_ssize_t start = task * WALK_ROWS, count = min(WALK_ROWS, self.table.rows - start), i
        cdef Table table = self.table
        if not rows_are_finite(&table, start, start + count):
            self.met_non_finite = True
        elif self.tree[0].feature >= 0:
            for i in range(count):
                rows[i] = start + i
            while count:
                count = step_down(&table, self.tree, &self.places[0], rows, count)

    cdef int walk_unknown(self, Py_ssize_t start, Py_ssize_t end) except -1:
        """Take a block of rows the rest of the way, reading dicts as they are reached."""
        cdef Py_ssize_t rows[WALK_ROWS]
        cdef Py_ssize_t moving[WALK_ROWS]
        cdef PyObject* passed[WALK_ROWS]  # a dict on each row's path, to notice a cycle
        cdef Py_ssize_t count = 0, rounds = 0, waiting, splits, place, i
        cdef int64_t* places = &self.places[0]
        for i in range(start, end):
            rows[count], passed[i - start] = i, NULL
            count += not UNREAD < self.tree[places[i]].feature < 0  # an earlier block may have read it
        while count:
            rounds += 1
            for i in range(count):
                place = places[rows[i]]
                if type(<object>self.sources[place]) is dict:
                    prefetch((<PyDictObject*>self.sources[place]).ma_keys)
                    prefetch(<char*>(<PyDictObject*>self.sources[place]).ma_keys + 64)
            splits = 0
            for i in range(count):
                place = places[rows[i]]
                if self.sources[place] == passed[rows[i] - start]:
                    raise ValueError("the tree has a cycle: a node is its own descendant")
                if rounds & (rounds - 1) == 0:
                    passed[rows[i] - start] = self.sources[place]
                if self.tree[place].feature == UNREAD:
                    self.read(place)
                rows[splits] = moving[splits] = rows[i]
                splits += self.tree[place].feature >= 0
            waiting = splits
            while waiting:
                waiting = step_down(&self.table, self.tree, places, moving, waiting)
            count = 0
            for i in range(splits):
                rows[count] = rows[i]
                count += self.tree[places[rows[i]]].feature == UNREAD
            PyErr_CheckSignals()
        return 0

    cdef leaf_values(self, result):
        """Replace each row's waypoint by its value, in a type that holds all of them."""
        cdef Py_ssize_t i
        cdef int kinds = 0
        cdef Waypoint leaf
        with nogil:
            for i in range(self.table.rows):
                kinds |= -self.tree[self.places[i]].feature
        if kinds & -OTHER_LEAF:
            reached, which = np.unique(result, return_inverse=True)
            values = [(<object>self.sources[<Py_ssize_t>place])[VALUE] for place in reached]
            alike = len({type(value) for value in values}) == 1 and type(values[0]) is not int
            return np.array(values, dtype=None if alike else object)[which]
        with nogil:
            for i in range(self.table.rows):
                leaf = self.tree[self.places[i]]
                if kinds != -INTEGER_LEAF and leaf.feature == INTEGER_LEAF:
                    leaf.number.real = <double>leaf.number.integer
                self.places[i] = leaf.number.integer
        return result if kinds == -INTEGER_LEAF else result.view(FLOAT64)


cdef inline double as_threshold(threshold) except? -1:
    if type(threshold) is not float and not isinstance(threshold, numbers.Real):
        raise ValueError(f"a tree node's threshold must be a number, not {type(threshold).__name__}")
    cdef double value
    try:
        value = threshold
    except OverflowError:
        raise ValueError("a tree node's threshold is too large for float64") from None
    if value != value:
        raise ValueError("a tree node's threshold is NaN")
    return value


def predict_tree(tree, X):
    """Return the value of the leaf that each row of X reaches, for a tree in `fit_tree`'s form.

    The result is int64 if all those values are integers, and float64 if any is a float.
    """
    return Walk().predict(tree, X)
