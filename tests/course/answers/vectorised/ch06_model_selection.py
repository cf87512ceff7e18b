import numpy as np


def train_test_split(n, test_fraction, seed):
    np.random.seed(seed)
    rows = np.arange(n)
    np.random.shuffle(rows)
    return np.split(rows, [n - int(np.ceil(n * test_fraction))])


def kfold_indices(n, k):
    return [(np.setdiff1d(range(n), test), test) for test in np.array_split(np.arange(n), k)]


def diagnose_fit(train_score, test_score, min_score, max_gap):
    faults = [train_score < min_score, train_score - test_score > max_gap]
    return np.select(faults, ["underfit", "overfit"], "good")


def select_alpha(X_train, y_train, X_val, y_val, alphas):
    means = X_train.mean(axis=0)
    U, s, Vt = np.linalg.svd(X_train - means, full_matrices=False)
    coefs = (s / (s**2 + alphas[:, None]) * (U.T @ (y_train - y_train.mean()))) @ Vt
    errors = coefs @ (X_val - means).T + y_train.mean() - y_val
    return alphas[np.argmax(1 - (errors**2).mean(axis=1) / y_val.var())]


def early_stopping(val_losses, patience):
    lowest = np.minimum.accumulate(val_losses)
    improved = np.flatnonzero(np.diff(lowest, prepend=np.inf) < 0)
    return improved[np.argmax(np.diff(improved, append=np.inf) > patience)]


def bias_variance(predictions, y_true):
    return np.mean([(predictions.mean(axis=0) - y_true) ** 2, predictions.var(axis=0)], axis=1)
