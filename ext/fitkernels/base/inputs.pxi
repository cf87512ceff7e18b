# Turns what callers pass into arrays, or says what is wrong with it.

cimport cython
from cpython.buffer cimport PyBUF_STRIDES, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

import operator

import numpy as np


cdef object FLOAT64 = np.dtype(np.float64), FLOAT32 = np.dtype(np.float32)
cdef object INT64 = np.dtype(np.int64)


cdef as_array(value, str name):
    if type(value) is np.ndarray:
        return value
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} must be rectangular: {error}") from None
    if np.any(getattr(value, "_mask", False)):
        raise ValueError(f"{name} has masked values")
    return array


cdef as_float64(array, str name):
    """The array itself if it is C-ordered float64, or else such a copy."""
    if array.dtype is FLOAT64:
        flags = array.flags
        if flags.c_contiguous and flags.aligned:
            return array
    if array.dtype.kind not in "biufO":
        raise ValueError(f"{name} must hold real numbers, not {array.dtype}")
    try:
        return array.astype(FLOAT64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must hold real numbers: {error}") from None


cdef as_2d(value, str name):
    array = as_array(value, name)
    if array.size == 0:
        raise ValueError(f"{name} is empty: its shape is {array.shape}")
    if array.ndim != 2:
        raise ValueError(f"{name} must be 2-D (rows, columns), but its shape is {array.shape}")
    return array


cdef tuple as_matrices(first, str first_name, second, str second_name):
    """Two C-ordered float64 matrices with the same columns. Their values are not yet checked."""
    same = first is second
    first = as_float64(as_2d(first, first_name), first_name)
    second = first if same else as_float64(as_2d(second, second_name), second_name)
    if first.shape[1] != second.shape[1]:
        raise ValueError(
            f"{first_name} and {second_name} must have the same number of columns, "
            f"but their shapes are {first.shape} and {second.shape}"
        )
    return first, second


cdef as_integer(value, str name):
    if not isinstance(value, bool):
        try:
            return operator.index(value)
        except TypeError:
            pass
    raise ValueError(f"{name} must be an integer, not {value!r}")


cdef int require_finite(array, str name) except -1:
    """Name the first NaN or infinity. Kernels spot one in passing, and only then call this."""
    finite = np.isfinite(array)
    if not finite.all():
        where = np.unravel_index(finite.argmin(), finite.shape)
        what = "NaN" if np.isnan(array[where]) else "infinity"
        raise ValueError(f"{name} contains {what}, at {name}[{', '.join(map(str, where))}]")
    return 0


cdef inline uint64_t bits_of(double value) noexcept nogil:
    cdef uint64_t bits
    memcpy(&bits, &value, sizeof(bits))
    return bits


cdef bint all_finite(const cython.floating* values, Py_ssize_t count) noexcept nogil:
    cdef uint64_t seen = 0
    cdef Py_ssize_t i
    for i in range(count):
        seen |= bits_of(values[i] - values[i])  # a zero, or else NaN
    return seen << 1 == 0


# A float32 or float64 matrix with any strides, which trees read where it lies.
cdef struct Table:
    const char* data
    Py_ssize_t rows, columns, row_step, column_step
    bint single


cdef as_table(value, str name, Table* table):
    """Fill `table`, and return the array that must outlive it."""
    cdef Py_buffer view
    array = as_2d(value, name)
    if not ((array.dtype is FLOAT64 or array.dtype is FLOAT32) and array.flags.aligned):
        array = as_float64(array, name)
    PyObject_GetBuffer(array, &view, PyBUF_STRIDES)
    table[0] = Table(<const char*>view.buf, view.shape[0], view.shape[1],
                     view.strides[0], view.strides[1], view.itemsize == sizeof(float))
    PyBuffer_Release(&view)
    return array


cdef inline double cell(const Table* table, Py_ssize_t row, Py_ssize_t column) noexcept nogil:
    cdef const char* address = table.data + row * table.row_step + column * table.column_step
    return (<const float*>address)[0] if table.single else (<const double*>address)[0]


cdef bint rows_are_finite(const Table* table, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    cdef Py_ssize_t size = sizeof(float) if table.single else sizeof(double), i, j
    cdef Py_ssize_t runs = end - start, length = table.columns, step = table.row_step
    cdef const char* first = table.data + start * table.row_step
    if table.column_step == size:
        if step == length * size:
            runs, length = 1, runs * length
    elif table.row_step == size:
        runs, length, step = length, runs, table.column_step
    else:
        for i in range(start, end):
            for j in range(table.columns):
                if cell(table, i, j) - cell(table, i, j) != 0:
                    return False
        return True
    for i in range(runs):
        if not (all_finite(<const float*>(first + i * step), length) if table.single
                else all_finite(<const double*>(first + i * step), length)):
            return False
    return True
