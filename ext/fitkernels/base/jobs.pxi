# A job owns the scratch memory of one call, shares its tasks among threads, and answers Ctrl-C.
#
# Threads are started for one batch of tasks and end with it. With no pool, a fork has nothing to
# inherit and concurrent calls have nothing to share.

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_FromStringAndSize
from cpython.exc cimport PyErr_CheckSignals
from cpython.time cimport monotonic
from libc.stdlib cimport calloc, free

import os

import numpy as np


cdef extern from "pythread.h" nogil:
    ctypedef void* PyThread_type_lock
    enum: WAIT_LOCK
    const unsigned long PYTHREAD_INVALID_THREAD_ID
    unsigned long PyThread_start_new_thread(void (*function)(void*) noexcept nogil, void* argument)
    PyThread_type_lock PyThread_allocate_lock()
    void PyThread_free_lock(PyThread_type_lock lock)
    bint PyThread_acquire_lock(PyThread_type_lock lock, int wait)
    bint PyThread_acquire_lock_timed(PyThread_type_lock lock, long long microseconds, int signals)
    void PyThread_release_lock(PyThread_type_lock lock)


cdef double WORTH_A_THREAD = 100e3  # nanoseconds of work
cdef double SIGNAL_INTERVAL = 0.05  # seconds


def thread_limit():
    """The most threads that one call may use, the caller's included."""
    limit = os.environ.get("FITKERNELS_THREADS", "").strip()
    if limit:
        if not limit.isdecimal() or int(limit) < 1:
            raise ValueError(f"FITKERNELS_THREADS must be a positive integer, not {limit!r}")
        return int(limit)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limit = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return min(cores or 1, int(limit)) if limit.isdecimal() and int(limit) else cores or 1


cdef inline int share_of(int workers, double nanoseconds) noexcept nogil:
    """How many of `workers` threads this much work keeps busy."""
    return <int>max(1.0, min(<double>workers, nanoseconds / WORTH_A_THREAD))


cdef int workers_for(double nanoseconds) except -1:
    if nanoseconds < 2 * WORTH_A_THREAD:
        return 1
    return share_of(min(thread_limit(), 1024), nanoseconds)


cdef inline Py_ssize_t ceil_div(Py_ssize_t a, Py_ssize_t b) noexcept nogil:
    return (a + b - 1) // b


cdef inline Py_ssize_t even_size(Py_ssize_t total, Py_ssize_t most, Py_ssize_t unit) noexcept nogil:
    """A multiple of `unit`, about `most` at the largest, that cuts `total` into even parts."""
    return ceil_div(ceil_div(total, ceil_div(total, max(most, unit))), unit) * unit


# A method of a job that does one task. Worker 0 is the calling thread.
ctypedef void (*Step)(Job job, Py_ssize_t task, int worker) noexcept nogil


cdef struct Batch:
    PyThread_type_lock lock  # guards the counts below
    PyThread_type_lock finished  # released when the last task ends
    void* job
    Step step
    Py_ssize_t tasks, claimed, ended
    int workers
    int holders  # the last frees the batch, so nobody waits for a thread that came too late


cdef void work_through(Batch* batch, int worker) noexcept nogil:
    cdef Py_ssize_t task
    PyThread_acquire_lock(batch.lock, WAIT_LOCK)
    while batch.claimed < batch.tasks:
        task = batch.claimed
        batch.claimed += 1
        PyThread_release_lock(batch.lock)
        if not (<Job>batch.job).cancelled(worker):
            batch.step(<Job>batch.job, task, worker)
        PyThread_acquire_lock(batch.lock, WAIT_LOCK)
        batch.ended += 1
        if batch.ended == batch.tasks:
            PyThread_release_lock(batch.finished)
    PyThread_release_lock(batch.lock)


cdef int add_to(Batch* batch, int* count, int change) noexcept nogil:
    PyThread_acquire_lock(batch.lock, WAIT_LOCK)
    count[0] += change
    cdef int result = count[0]
    PyThread_release_lock(batch.lock)
    return result


cdef void free_batch(Batch* batch) noexcept nogil:
    if batch.lock:
        PyThread_free_lock(batch.lock)
    if batch.finished:
        PyThread_free_lock(batch.finished)
    free(batch)


cdef void let_go(Batch* batch) noexcept nogil:
    if add_to(batch, &batch.holders, -1) == 0:
        free_batch(batch)


cdef void help_with(void* argument) noexcept nogil:
    cdef Batch* batch = <Batch*>argument
    work_through(batch, add_to(batch, &batch.workers, 1))
    let_go(batch)


cdef Batch* start_batch(void* job, Step step, Py_ssize_t tasks, int helpers) noexcept nogil:
    """Start as many of the helpers as the system allows. NULL if memory is short."""
    cdef Batch* batch = <Batch*>calloc(1, sizeof(Batch))
    if not batch:
        return NULL
    batch.lock, batch.finished = PyThread_allocate_lock(), PyThread_allocate_lock()
    if not batch.lock or not batch.finished:
        free_batch(batch)
        return NULL
    batch.job, batch.step, batch.tasks, batch.holders = job, step, tasks, 1 + helpers
    PyThread_acquire_lock(batch.finished, WAIT_LOCK)
    for _ in range(helpers):
        if PyThread_start_new_thread(help_with, batch) == PYTHREAD_INVALID_THREAD_ID:
            add_to(batch, &batch.holders, -1)
    return batch


cdef class Memory:
    """Uninitialised buffers that last as long as their owner."""

    cdef list buffers

    def __cinit__(self):
        self.buffers = []

    cdef void* reserve(self, Py_ssize_t size) except NULL:
        cdef unsigned char[::1] large
        if size < 1 << 20:
            self.buffers.append(PyByteArray_FromStringAndSize(NULL, size))
            return PyByteArray_AS_STRING(self.buffers[len(self.buffers) - 1])
        large = np.empty(size, np.uint8)  # NumPy asks for huge pages, which fault far less often
        self.buffers.append(large.base)
        return &large[0]

    cdef void** reserve_each(self, int workers, Py_ssize_t size) except NULL:
        """A buffer for each worker, starting on a cache line of its own."""
        cdef void** each = <void**>self.reserve(workers * sizeof(void*))
        for worker in range(workers):
            each[worker] = <void*>((<size_t>self.reserve(size + 63) + 63) & ~<size_t>63)
        return each


cdef class Job(Memory):
    cdef const Path* path
    cdef double next_look
    cdef volatile bint stopping
    cdef object interruption

    def __cinit__(self):
        self.path = chosen_path
        self.next_look = monotonic() + SIGNAL_INTERVAL

    cdef int run(self, Step step, Py_ssize_t tasks, int workers) except -1:
        """Do the tasks without the GIL, and raise whatever a signal handler raised meanwhile."""
        with nogil:
            self.spread(step, tasks, workers)
        try:
            if self.interruption is not None:
                raise self.interruption
        finally:
            self.interruption = None
        return 0

    @cython.final
    cdef void spread(self, Step step, Py_ssize_t tasks, int workers) noexcept nogil:
        cdef Py_ssize_t task
        cdef int helpers = <int>min(workers, tasks) - 1
        cdef Batch* batch = start_batch(<void*>self, step, tasks, helpers) if helpers > 0 else NULL
        if batch:
            work_through(batch, 0)
            while not PyThread_acquire_lock_timed(batch.finished, 10_000, 0):
                self.cancelled(0)
            PyThread_release_lock(batch.finished)
            let_go(batch)
        else:
            for task in range(tasks):
                if not self.cancelled(0):
                    step(self, task, 0)

    @cython.final
    cdef bint cancelled(self, int worker) noexcept nogil:
        """Whether to give up. A long task asks now and then."""
        if worker == 0 and not self.stopping and monotonic() > self.next_look:
            with gil:
                try:
                    PyErr_CheckSignals()
                except BaseException as error:
                    self.interruption, self.stopping = error, True
            self.next_look = monotonic() + SIGNAL_INTERVAL
        return self.stopping
