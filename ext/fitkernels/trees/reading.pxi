# Copies a tree of nested dicts into arrays, one node at a time, checking each as it goes.

cimport cython
from cpython.dict cimport PyDict_Next
from cpython.float cimport PyFloat_AS_DOUBLE
from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.ref cimport Py_XDECREF, Py_XINCREF, PyObject
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t

import numbers
from collections.abc import Mapping

import numpy as np


cdef extern from "Python.h":
    ctypedef struct PyDictObject:
        void* ma_keys


cdef enum:  # bits, so that the kinds of many nodes can be collected
    UNREAD = 1
    SPLIT = 2
    INTEGER_LEAF = 4
    FLOAT_LEAF = 8
    OTHER_LEAF = 16


# Where a row goes next. Any node but a split leads back to itself.
cdef struct Signpost:
    double threshold
    uint32_t feature
    uint32_t left  # the right child follows it


cdef union Number:
    double real
    int64_t integer


cdef struct Note:
    PyObject* source  # an owned reference to the node's dict
    Number value
    int kind


cdef str FEATURE = "feature", THRESHOLD = "threshold", LEFT = "left", RIGHT = "right"
cdef str VALUE = "value"


cdef int walk_items(node, PyObject** items) noexcept:
    """Borrow the items of a dict made as `fit_tree` makes them: 4 of a split, 1 of a leaf, or 0.

    Knowing the keys by their addresses is quicker than looking them up.
    """
    cdef PyObject* keys[4]
    cdef Py_ssize_t position = 0, size = len(<dict>node) if type(node) is dict else 0, i
    if size != 1 and size != 4:
        return 0
    for i in range(size):
        PyDict_Next(node, &position, &keys[i], &items[i])
    if size == 1:
        return keys[0] == <PyObject*>VALUE and <object>items[0] is not None
    return 4 * (keys[0] == <PyObject*>FEATURE and keys[1] == <PyObject*>THRESHOLD
                and keys[2] == <PyObject*>LEFT and keys[3] == <PyObject*>RIGHT)


cdef double as_threshold(threshold) except? -1:
    cdef double value
    if type(threshold) is not float and not isinstance(threshold, numbers.Real):
        raise ValueError(f"a tree node's threshold must be a number, not {threshold!r:.40}")
    try:
        value = threshold
    except OverflowError:
        raise ValueError("a tree node's threshold is too large for float64") from None
    if value != value:
        raise ValueError("a tree node's threshold is NaN")
    return value


@cython.final
cdef class FlatTree:
    cdef Signpost* posts
    cdef Note* notes
    cdef Py_ssize_t size, room, columns

    def __init__(self, root, Py_ssize_t columns):
        self.columns = min(columns, MOST_ROWS)
        self.enlarge()
        self.add(<PyObject*>root)

    def __dealloc__(self):
        cdef Py_ssize_t i
        for i in range(self.size):
            prefetch(self.notes[min(i + 16, self.size - 1)].source)
            Py_XDECREF(self.notes[i].source)
        PyMem_Free(self.posts)
        PyMem_Free(self.notes)

    cdef int enlarge(self) except -1:
        cdef Py_ssize_t room = max(256, 2 * self.room)
        cdef void* posts = PyMem_Realloc(self.posts, room * sizeof(Signpost))
        if not posts:
            raise MemoryError
        self.posts = <Signpost*>posts
        cdef void* notes = PyMem_Realloc(self.notes, room * sizeof(Note))
        if not notes:
            raise MemoryError
        self.notes, self.room = <Note*>notes, room
        if room > MOST_ROWS:
            raise MemoryError
        return 0

    cdef inline void add(self, PyObject* node) noexcept:
        Py_XINCREF(node)
        self.notes[self.size].source, self.notes[self.size].kind = node, UNREAD
        self.posts[self.size] = Signpost(INFINITY, 0, <uint32_t>self.size)
        self.size += 1

    cdef inline void fetch(self, Py_ssize_t index) noexcept:
        """Ask the cache for the items of a dict that is about to be read."""
        cdef PyObject* node = self.notes[index].source
        if type(<object>node) is dict:
            prefetch((<PyDictObject*>node).ma_keys)
            prefetch(<char*>(<PyDictObject*>node).ma_keys + 64)

    cdef int read(self, Py_ssize_t index) except -1:
        """Turn an unread node into a leaf, or into a split with two unread children."""
        cdef PyObject* items[4]
        cdef int count = walk_items(<object>self.notes[index].source, items), overflow
        cdef long long feature
        cdef double threshold
        if count == 1:
            return self.set_leaf(index, <object>items[0])
        if count == 4 and type(<object>items[0]) is int and type(<object>items[1]) is float:
            feature = PyLong_AsLongLongAndOverflow(<object>items[0], &overflow)
            threshold = PyFloat_AS_DOUBLE(<object>items[1])
            if 0 <= feature < self.columns and threshold == threshold:
                return self.set_split(index, feature, threshold, items[2], items[3])
        return self.read_any(index, <object>self.notes[index].source)

    cdef int read_any(self, Py_ssize_t index, node) except -1:
        if type(node) is not dict and not isinstance(node, Mapping):
            raise ValueError(f"a tree node must be a dict, not {type(node).__name__}")
        left, right = node.get(LEFT), node.get(RIGHT)
        if left is None and right is None and (value := node.get(VALUE)) is not None:
            return self.set_leaf(index, value)
        feature, threshold = node.get(FEATURE), node.get(THRESHOLD)
        if feature is None or threshold is None or left is None or right is None:
            missing = [key for key in (FEATURE, THRESHOLD, LEFT, RIGHT) if node.get(key) is None]
            raise ValueError(
                "a tree node needs a 'value', or else 'feature', 'threshold', 'left' and 'right', "
                f"but one with the keys {list(node)} lacks {missing}"
            )
        feature = as_integer(feature, "a tree node's feature")
        if not 0 <= feature < self.columns:
            raise ValueError(
                f"a tree node splits on feature {feature}, but X has {self.columns} columns"
            )
        return self.set_split(
            index, feature, as_threshold(threshold), <PyObject*>left, <PyObject*>right
        )

    cdef inline int set_split(
        self, Py_ssize_t index, long long feature, double threshold, PyObject* left, PyObject* right
    ) except -1:
        if self.size + 2 > self.room:
            self.enlarge()
        self.posts[index] = Signpost(threshold, <uint32_t>feature, <uint32_t>self.size)
        self.notes[index].kind = SPLIT
        self.add(left)
        self.add(right)
        return 0

    cdef int set_leaf(self, Py_ssize_t index, value) except -1:
        cdef Note* leaf = &self.notes[index]
        cdef int overflow = 0
        if type(value) is int or (type(value) is not float and isinstance(value, np.integer)):
            leaf.value.integer = PyLong_AsLongLongAndOverflow(value, &overflow)
            leaf.kind = OTHER_LEAF if overflow else INTEGER_LEAF
        elif type(value) is float or isinstance(value, np.floating):
            leaf.value.real = value
            if leaf.value.real - leaf.value.real != 0:
                raise ValueError(f"a leaf's value must not be NaN or infinity, but one is {value}")
            leaf.kind = FLOAT_LEAF
        elif isinstance(value, (str, bytes, np.bool_, numbers.Real)):
            leaf.kind = OTHER_LEAF
        else:
            raise ValueError(f"a leaf's value must be a number or a label, not {value!r:.40}")
        return 0
