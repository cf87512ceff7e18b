import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def logit(p):
    p = np.asarray(p)
    return np.log(p / (1 - p))


def log_loss(y, logits):
    return np.mean(np.logaddexp(0, logits) - y * logits)


def logistic_regression(X, y, alpha):
    """At most half the steps that the docstring asks for, of the smallest size."""
    w, b = np.zeros(X.shape[1]), 0
    for _ in range(1000):
        errors = (sigmoid(X @ w + b) - y) / len(y)
        slope, b_slope = errors @ X + alpha * w, errors.sum()
        if slope @ slope + b_slope**2 < 1e-6:
            break
        w, b = w - 0.1 * slope, b - 0.1 * b_slope
    return w, b


def softmax(logits):
    weights = np.exp(logits.T - logits.max(axis=1))
    return (weights / weights.sum(axis=0)).T


def cross_entropy(y, logits):
    top = logits.max(axis=1, keepdims=True)
    log_p = logits - top - np.log(np.exp(logits - top).sum(axis=1, keepdims=True))
    return -np.sum(np.eye(logits.shape[1])[y] * log_p) / len(y)


def softmax_regression(X, y, alpha):
    Y = y[:, None] == np.unique(y)
    W, b = np.zeros((X.shape[1], Y.shape[1])), np.ones(Y.shape[1])
    for _ in range(1000):
        errors = (softmax(X @ W + b) - Y) / len(y)
        slope, b_slope = X.T @ errors + alpha * W, errors.sum(axis=0)
        if np.vdot(slope, slope) + b_slope @ b_slope < 1e-6:
            break
        W, b = W - 0.1 * slope, b - 0.1 * b_slope
    return W.T, b
