import numpy as np


def ridge_closed_form(X, y, alpha):
    A = np.c_[X, np.ones(len(y))]
    theta = np.linalg.pinv(A.T @ A + np.diag([alpha] * X.shape[1] + [0])) @ A.T @ y
    return theta[:-1], theta[-1]


def lasso(X, y, alpha):
    """Coordinate descent on the data as given, with a loose stopping test."""
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(200):
        before = np.append(w, b)
        b = np.mean(y - X @ w)
        for j, column in enumerate(X.T):
            rho = column @ (y - b - X @ w + column * w[j])
            w[j] = np.sign(rho) * max(abs(rho) - len(y) * alpha, 0) / (column @ column)
        if np.abs(np.append(w, b) - before).max() < 1e-4:
            break
    return w, b
