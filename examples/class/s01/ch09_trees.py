import numpy as np


def gini(y):
    return 1 - sum(np.mean(y == label) ** 2 for label in set(y))


def best_gini_split(X, y):
    options = []
    for j in range(X.shape[1]):
        for t in sorted(set(X[:, j]))[:-1]:
            left, right = y[X[:, j] <= t], y[X[:, j] > t]
            options.append((len(left) * gini(left) + len(right) * gini(right), j, t))
    return min(options)[1:] if options else None
