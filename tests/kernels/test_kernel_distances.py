"""Distances and neighbours equal their brute-force twins, on every vector path."""

import kernel_twins as twins
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kernel_twins import KINDS, generators, kinds
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from fitkernels import _core, nearest_neighbors, pairwise_distances

METHODS = ["tree", "sieve", "scan", None]
columns = st.sampled_from([1, 2, 3, 7, 8, 13, 24, 33, 50, 131])
sizes = st.integers(1, 20) | st.integers(64, 150)


@pytest.fixture(scope="module", autouse=True, params=_core.vector_paths())
def vector_path(request):
    _core.use_vector_path(request.param)
    yield
    _core.use_vector_path(_core.vector_paths()[0])


def two_sets(kind, rng, n, m, d):
    """Two sets of rows from one population, a few of them shared."""
    rows = kind(rng, n + m, d)
    rows[rng.integers(n + m, size=3)] = rows[0]
    second = rng.permutation(n + m) < m
    return rows[~second], rows[second]


def assert_every_method_finds(expected, X, Q, k):
    for method in METHODS:
        assert_array_equal(_core.neighbors_by(method, X, Q, k), expected, err_msg=str(method))


@given(kinds, generators, sizes, sizes, columns)
def test_distances_match_direct_differences(kind, rng, n, m, d):
    A, B = two_sets(kind, rng, n, m, d)
    assert_allclose(pairwise_distances(A, B), cdist(A, B), rtol=1e-10, atol=0)


@pytest.mark.parametrize("n, d", [(7, 3), (130, 30), (421, 200)])
def test_distances_within_one_set_are_symmetric_with_a_zero_diagonal(n, d):
    A = KINDS["near twins"](np.random.default_rng(0), n, d)
    distances = pairwise_distances(A, A)
    assert_allclose(distances, cdist(A, A), rtol=1e-10, atol=0)
    assert_array_equal(distances, distances.T)


@pytest.mark.parametrize("gap", 10.0 ** np.arange(-7, 0))
def test_close_pairs_among_distant_ones_keep_their_digits(gap):
    rng = np.random.default_rng(0)
    A = rng.normal(size=(100, 64))
    B = A + gap * rng.normal(size=A.shape)
    assert_allclose(pairwise_distances(A, B), cdist(A, B), rtol=1e-10, atol=0)


@pytest.mark.parametrize("n, d", [(3, 2), (17, 5), (66, 24)])
@pytest.mark.parametrize("low, high", [(-310, -309), (-170, -150), (150, 160), (-300, 300)])
def test_distances_at_scales_whose_squares_are_out_of_range(n, d, low, high):
    rng = np.random.default_rng(0)
    A, B = rng.normal(size=(2, n, d)) * 10.0 ** rng.integers(low, high, (2, n, 1))
    assert_allclose(pairwise_distances(A, B), twins.distances_at_any_scale(A, B), rtol=1e-10)


def test_distances_at_the_edges():
    assert pairwise_distances([[1e8]], [[1e8 + 1]]) == 1
    assert pairwise_distances([[0]], [[5e-324]]) == 5e-324
    assert pairwise_distances([[-1e308]], [[1e308], [0]]).tolist() == [[np.inf, 1e308]]


@given(kinds, generators, st.integers(1, 700), st.integers(1, 30), columns, st.floats(0, 1))
def test_neighbors_match_a_stable_sort(kind, rng, n, m, d, share):
    X, Q = two_sets(kind, rng, n, m, d)
    k = round(n**share)
    assert_every_method_finds(twins.neighbors(X, Q, k), X, Q, k)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("n, m, d, k", [(9001, 7, 9, 20), (2500, 130, 3, 4)])
def test_neighbors_among_enough_rows_for_threads(kind, n, m, d, k, monkeypatch):
    monkeypatch.setenv("FITKERNELS_THREADS", "3" if m < 10 else "2")
    X, Q = two_sets(KINDS[kind], np.random.default_rng(0), n, m, d)
    assert_every_method_finds(twins.neighbors(X, Q, k), X, Q, k)


@pytest.mark.parametrize("scale", [1, 2.0**-700, 2.0**1000])
def test_neighbors_in_tight_clusters_with_stray_queries(scale):
    rng = np.random.default_rng(0)
    X, Q = np.split(twins.clustered(rng, 4200, 24, 1e4), [4000])
    Q[::17] = 1e4 * rng.normal(size=Q[::17].shape)
    assert_array_equal(nearest_neighbors(X * scale, Q * scale, 7), twins.neighbors(X, Q, 7))


@pytest.mark.parametrize("d", [2, 16, 300])
def test_neighbors_that_float32_cannot_tell_apart(d):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, d))
    X /= np.linalg.norm(X, axis=1, keepdims=True)
    Q = np.vstack([1e-8 * rng.normal(size=(4, d)), 3 + rng.normal(size=(9, d))])
    assert_every_method_finds(twins.neighbors(X, Q, 5), X, Q, 5)


@pytest.mark.parametrize("power", [-1000, -530, -300, -140, 70, 300, 512, 1010])
@pytest.mark.parametrize("kind", ["normal", "whole"])
def test_neighbors_do_not_depend_on_the_scale(kind, power):
    X, Q = two_sets(KINDS[kind], np.random.default_rng(0), 200, 9, 4)
    assert_every_method_finds(twins.neighbors(X, Q, 6), X * 2.0**power, Q * 2.0**power, 6)


def test_neighbors_across_the_whole_range_of_floats():
    values = [1.7e308, -1.6e308, -1.5e308, 1e200, 2.0, 1e-200, 2e-200, 1e-323, 5e-324, 0.0]
    X = np.column_stack([values, values])
    Q = np.array([[0.0, 0.0], [1.9e-200, 1.9e-200]])
    assert_every_method_finds(twins.neighbors_in_fractions(X, Q[:1], 10), X, Q[:1], 10)
    assert_every_method_finds([[6, 5]], X, Q[1:], 2)
    assert_every_method_finds([[0, 2, 1]], X[:3], X[:1], 3)


@pytest.mark.parametrize("d", [2, 6, 12])
def test_neighbors_agree_with_scipy(d):
    X, Q = np.split(np.random.default_rng(0).normal(size=(8300, d)), [8000])
    assert_array_equal(nearest_neighbors(X, Q, 30), cKDTree(X).query(Q, 30)[1])


@pytest.mark.full
@pytest.mark.parametrize("seed", range(150))
def test_a_sweep_of_larger_shapes(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    monkeypatch.setenv("FITKERNELS_THREADS", str(rng.integers(1, 9)))
    n, m, d = (int(top ** rng.uniform(0.2, 1)) for top in (20_000, 1500, 300))
    X, Q = two_sets(list(KINDS.values())[seed % len(KINDS)], rng, n, min(m, 10**8 // n // d), d)
    k = int(n ** rng.uniform(0, 0.7))
    assert_every_method_finds(twins.neighbors(X, Q, k), X, Q, k)
    assert_allclose(pairwise_distances(X, Q), cdist(X, Q), rtol=1e-10, atol=0)
    assert_allclose(pairwise_distances(Q, Q), cdist(Q, Q), rtol=1e-10, atol=0)
