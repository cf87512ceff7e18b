import numpy as np


def sigmoid(z):
    return (1 + np.tanh(z / 2)) / 2


def logit(p):
    return -np.log(np.divide(1, p) - 1)


def log_loss(y, logits):
    return cross_entropy(y, np.c_[-logits, logits] / 2)


def softmax(logits):
    return 1 / np.exp(logits[:, None, :] - logits[:, :, None]).sum(axis=2)


def cross_entropy(y, logits):
    return np.mean(np.logaddexp.reduce(logits, axis=1) - np.choose(y, logits.T))


def logistic_regression(X, y, alpha):
    """Newton's method."""
    A = np.c_[np.ones(len(y)), X]
    penalty = np.diag([0] + [alpha] * X.shape[1]) * len(y)
    theta = np.zeros(A.shape[1])
    for _ in range(10):
        p = sigmoid(A @ theta)
        hessian = A.T * (p * (1 - p)) @ A + penalty
        theta -= np.linalg.solve(hessian, A.T @ (p - y) + penalty @ theta)
    return theta[1:], theta[0]


def softmax_regression(X, y, alpha):
    """Steps from a fixed bound on the curvature, with the first intercept moved to 0."""
    A, Y = np.c_[np.ones(len(y)), X], np.eye(max(y) + 1)[y]
    penalty = np.diag([0] + [alpha] * X.shape[1]) * len(y)
    step = np.linalg.inv(A.T @ A / 2 + penalty)
    theta = np.zeros((A.shape[1], Y.shape[1]))
    for _ in range(60):
        theta -= step @ (A.T @ (softmax(A @ theta) - Y) + penalty @ theta)
    return theta[1:].T, theta[0] - theta[0, 0]
