import numpy as np


def ridge_closed_form(X, y, alpha):
    A = np.c_[np.ones(len(y)), X]
    penalty = alpha * np.eye(A.shape[1])
    penalty[0, 0] = 0
    theta = np.linalg.inv(A.T @ A + penalty) @ A.T @ y
    return theta[1:], theta[0]


def soft_threshold(z, threshold):
    return np.where(z > threshold, z - threshold, np.where(z < -threshold, z + threshold, 0))


def lasso(X, y, alpha):
    return elastic_net(X, y, alpha, 1)


def elastic_net(X, y, alpha, l1_ratio):
    """ISTA, with at most half the steps that the docstring asks for."""
    w, b, step = np.zeros(X.shape[1]), 0.0, 0.1
    for _ in range(1000):
        before, errors = w, (X @ w + b - y) / len(y)
        w = w - step * (X.T @ errors + alpha * (1 - l1_ratio) * w)
        w = np.sign(w) * np.maximum(np.abs(w) - step * alpha * l1_ratio, 0)
        b -= step * errors.sum()
        if (w - before) @ (w - before) + (step * errors.sum()) ** 2 < 1e-9:
            break
    return w, b
