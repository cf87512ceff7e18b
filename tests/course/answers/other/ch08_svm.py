import math

import numpy as np


def hinge_loss(y, scores):
    return 1 - np.minimum(y * scores, 1).mean()


def margin_width(coef):
    return 2 / math.hypot(*coef)


def polynomial_kernel(A, B, degree, gamma, coef0):
    base = np.c_[gamma * A, np.full(len(A), coef0)] @ np.c_[B, np.ones(len(B))].T
    return math.prod([base] * degree)


def rbf_kernel(A, B, gamma):
    return np.prod(np.exp(-gamma * (A[:, None] - B) ** 2), axis=2)


def fit_svm(K, y, C):
    """An interior-point method. The multiplier of the equality constraint is the bias."""
    Q = K * np.outer(y, y)
    counts = np.where(y > 0, np.sum(y > 0), np.sum(y < 0))
    alphas = C / 2 / counts
    for barrier in C * np.geomspace(1, 1e-5, 60):
        slope = Q @ alphas - 1 - barrier / alphas + barrier / (C - alphas)
        curvature = Q + np.diag(barrier / alphas**2 + barrier / (C - alphas) ** 2)
        system = np.block([[curvature, y[:, None]], [y, 0]])
        *move, bias = np.linalg.solve(system, np.append(-slope, 0))
        move = np.array(move)
        while not np.all((alphas + move > 0) & (alphas + move < C)):
            move /= 2
        alphas = alphas + move
    return alphas, bias


def svm_decision(K, y, alphas, bias):
    positive, negative = (alphas > 0) & (y > 0), (alphas > 0) & (y < 0)
    return K[:, positive] @ alphas[positive] - K[:, negative] @ alphas[negative] + bias
