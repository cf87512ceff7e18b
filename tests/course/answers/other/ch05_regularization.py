from itertools import product

import numpy as np


def ridge_closed_form(X, y, alpha):
    U, s, Vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    coef = Vt.T @ (s / (s**2 + alpha) * (U.T @ (y - y.mean())))
    return coef, np.mean(y - X @ coef)


def soft_threshold(z, threshold):
    return z - np.clip(z, -threshold, threshold)


def lasso(X, y, alpha):
    return elastic_net(X, y, alpha, 1)


def elastic_net(X, y, alpha, l1_ratio):
    """For each pattern of signs the problem is linear. Keep the best solution."""
    n, d = X.shape
    C, targets = X - X.mean(axis=0), y - y.mean()
    curvature = C.T @ C / n + alpha * (1 - l1_ratio) * np.eye(d)
    pull, l1 = C.T @ targets / n, alpha * l1_ratio
    candidates = []
    for signs in map(np.array, product([-1, 0, 1], repeat=d)):
        w, on = np.zeros(d), signs != 0
        w[on] = np.linalg.solve(curvature[on][:, on], (pull - l1 * signs)[on])
        candidates.append(w)
    coef = min(candidates, key=lambda w: w @ curvature @ w / 2 - pull @ w + l1 * np.abs(w).sum())
    return coef, np.mean(y - X @ coef)
