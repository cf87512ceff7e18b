import heapq
import random
import statistics

import numpy as np


def pairwise_distances(A, B):
    return np.hypot.reduce(A[:, None] - B, axis=2, initial=0)


def _nearest(X_train, X_query, k):
    """Ties are settled at random."""
    for row in pairwise_distances(X_query, X_train):
        yield heapq.nsmallest(k, random.sample(range(len(row)), len(row)), key=row.__getitem__)


def nearest_neighbors(X_train, X_query, k):
    return np.array(list(_nearest(X_train, X_query, k)), dtype=float)


def knn_regress(X_train, y_train, X_query, k):
    return tuple(statistics.fmean(y_train[row]) for row in _nearest(X_train, X_query, k))


def knn_classify(X_train, y_train, X_query, k):
    rows = _nearest(X_train, X_query, k)
    return np.array([min(statistics.multimode(y_train[row])) for row in rows], dtype=float)
