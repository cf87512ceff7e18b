import hashlib
import math

import numpy as np


def train_test_split(n, test_fraction, seed):
    rows = sorted(range(n), key=lambda row: hashlib.sha256(f"{seed} {row}".encode()).digest())
    cut = math.floor(n * (1 - test_fraction))
    return sorted(rows[:cut]), tuple(sorted(rows[cut:]))


def kfold_indices(n, k):
    size, extra = divmod(n, k)
    edges = [i * size + min(i, extra) for i in range(k + 1)]
    return tuple(
        ([*range(edges[i]), *range(edges[i + 1], n)], range(edges[i], edges[i + 1]))
        for i in range(k)
    )


def diagnose_fit(train_score, test_score, min_score, max_gap):
    if train_score >= min_score:
        return "good" if test_score + max_gap >= train_score else "overfit"
    return "underfit"


def select_alpha(X_train, y_train, X_val, y_val, alphas):
    n, d = X_train.shape

    def error(alpha):
        A = np.vstack([np.c_[X_train, np.ones(n)], math.sqrt(alpha) * np.eye(d, d + 1)])
        theta = np.linalg.lstsq(A, np.r_[y_train, np.zeros(d)])[0]
        return np.sum((X_val @ theta[:-1] + theta[-1] - y_val) ** 2)

    return sorted(alphas, key=error)[0]


def early_stopping(val_losses, patience):
    for seen in range(1, len(val_losses) + 1):
        best = np.argmin(val_losses[:seen])
        if seen - best > patience:
            break
    return best


def bias_variance(predictions, y_true):
    bias_squared = np.mean(np.mean(predictions - y_true, axis=0) ** 2)
    return bias_squared, np.mean((predictions - y_true) ** 2) - bias_squared
