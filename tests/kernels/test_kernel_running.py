"""How the kernels behave in a process: threads, forks, signals, memory and imports."""

import os
import signal
import subprocess
import sys
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from threading import Timer

import numpy as np
import pytest

from fitkernels import _core, fit_tree, nearest_neighbors, pairwise_distances

rng = np.random.default_rng(0)


def python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def peak_bytes(call):
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_the_thread_limit(monkeypatch):
    monkeypatch.delenv("FITKERNELS_THREADS", raising=False)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert _core.thread_limit() == 1
    monkeypatch.setenv("FITKERNELS_THREADS", "3")
    assert _core.thread_limit() == 3
    monkeypatch.setenv("FITKERNELS_THREADS", "many")
    with pytest.raises(ValueError, match="FITKERNELS_THREADS must be a positive integer"):
        pairwise_distances(np.ones((1000, 2)), np.ones((1000, 2)))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_threads_work_before_and_after_a_fork_and_only_numpy_is_needed(monkeypatch):
    monkeypatch.setenv("FITKERNELS_THREADS", "4")
    code = """
import os, sys, numpy as np
X = np.random.default_rng(0).normal(size=(3000, 9))
loaded = set(sys.modules)
from fitkernels import nearest_neighbors
print(sorted(name for name in set(sys.modules) - loaded if "cython" not in name), flush=True)
before = nearest_neighbors(X, X, 3)
if os.fork() == 0:
    os._exit(0 if (nearest_neighbors(X, X, 3) == before).all() else 1)
sys.exit(os.wait()[1] != 0)
"""
    assert python(code) == "['fitkernels', 'fitkernels._core']"


def test_calls_from_several_threads_at_once():
    X, y = rng.normal(size=(2000, 12)), rng.integers(3, size=2000)

    def work(_):
        return nearest_neighbors(X, X, 2).tolist(), fit_tree(X, y, 6, "gini")

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(8))) == [work(0)] * 8


def tall(n, d):
    return np.resize(rng.normal(size=100_003), (n, d))


@pytest.mark.parametrize(
    "kernel, make_arguments",
    [
        (_core.neighbors_by, lambda: ("sieve", *[tall(1_000_000, 2)] * 2, 1)),
        (_core.neighbors_by, lambda: ("scan", *[tall(1_000_000, 2)] * 2, 1)),
        (_core.neighbors_by, lambda: ("tree", tall(50_000, 30), tall(400_000, 30) + 0.5, 1)),
        (fit_tree, lambda: (np.arange(5e5)[:, None], np.arange(500_000) % 2, None, "gini")),
    ],
)
def test_ctrl_c_stops_a_call_that_would_take_minutes(kernel, make_arguments):
    """The signal comes from a Python thread, so this also shows that the GIL is released."""
    arguments = make_arguments()
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = Timer(0.1, signal.raise_signal, [signal.SIGINT])
    start = time.thread_time()
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            kernel(*arguments)
    finally:
        timer.join()
        signal.signal(signal.SIGINT, previous)
    assert time.thread_time() - start < 10  # not merely raised once the call had finished


@pytest.mark.parametrize("threads", ["1", "64"])
@pytest.mark.parametrize("criterion", ["gini", "mse"])
@pytest.mark.parametrize("d, dtype", [(1, float), (2, float), (12, float), (24, np.float32)])
def test_a_tree_works_within_four_times_its_input(d, dtype, criterion, threads, monkeypatch):
    monkeypatch.setenv("FITKERNELS_THREADS", threads)
    X, y = tall(40_000, d).astype(dtype), rng.integers(50, size=40_000) * 1000
    assert peak_bytes(lambda: fit_tree(X, y, 8, criterion)) < 4 * (X.nbytes + y.nbytes)


@pytest.mark.parametrize("d", [3, 20])
def test_neighbor_search_never_holds_the_distance_matrix(d, monkeypatch):
    monkeypatch.setenv("FITKERNELS_THREADS", "2")
    X = rng.normal(size=(6000, d))
    assert peak_bytes(lambda: nearest_neighbors(X, X, 5)) < 8 * len(X) ** 2 / 50
