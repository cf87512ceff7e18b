# The vector tiles as Cython sees them, and the choice of instruction set.

from libc.stdint cimport uint32_t


cdef extern from "vector/paths.h" nogil:
    enum: ROWS, BUNDLE, MOST_LANES, MOST_PATHS
    const double TINY_SQUARE

    ctypedef struct Path:
        const char* name
        Py_ssize_t lanes
        uint32_t distances(const double* a, const double* b, Py_ssize_t d, double tolerance,
                           Py_ssize_t rows, Py_ssize_t columns, double* out, Py_ssize_t stride,
                           uint32_t* doubts) nogil
        Py_ssize_t sieve(const float* queries, const float* limits, const float* panels,
                         Py_ssize_t count, Py_ssize_t d, float* values, uint32_t* hits) nogil
        uint32_t bundle(const double* query, const double* points, Py_ssize_t count,
                        Py_ssize_t d, double limit, double* squares) nogil
        void line(const double* a, const double* rows, Py_ssize_t count, Py_ssize_t d,
                  double* squares) nogil

    int usable_paths(const Path** paths)
    int lowest_bit(uint32_t mask)
    void prefetch(const void* address)


cdef const Path* paths[MOST_PATHS]
cdef int path_count = usable_paths(paths)
cdef const Path* chosen_path = paths[0]


def vector_paths():
    """The instruction sets that this processor can run. The first is the default."""
    return [paths[i].name.decode() for i in range(path_count)]


def use_vector_path(name):
    """Make later calls use one of `vector_paths()`, so that tests can reach them all."""
    global chosen_path
    chosen_path = paths[<int>vector_paths().index(name)]
