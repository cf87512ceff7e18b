import numpy as np


def hinge_loss(y, scores):
    return np.clip(1 - y * scores, 0, None).mean()


def margin_width(coef):
    return 2 * (coef @ coef) ** -0.5


def polynomial_kernel(A, B, degree, gamma, coef0):
    return np.power(gamma * np.einsum("id,jd->ij", A, B) + coef0, degree)


def rbf_kernel(A, B, gamma):
    return np.exp(-gamma * ((A**2).sum(axis=1)[:, None] + (B**2).sum(axis=1) - 2 * A @ B.T))


def project(alphas, y, C):
    """The balance falls piecewise linearly with the shift, so interpolate between its kinks."""
    shifts = np.sort(np.r_[y * alphas, y * (alphas - C)])
    balances = np.clip(alphas - shifts[:, None] * y, 0, C) @ y
    return np.clip(alphas - np.interp(0, -balances, shifts) * y, 0, C)


def fit_svm(K, y, C):
    """Projected gradient ascent, then the kink of the hinge loss at which it is lowest."""
    alphas, step = np.zeros(len(y)), 1 / np.linalg.eigvalsh(K)[-1]
    for _ in range(1000):
        before, alphas = alphas, project(alphas + step * (1 - y * (K @ (alphas * y))), y, C)
        if np.abs(alphas - before).max() < 1e-4 * step:
            break
    scores = K @ (alphas * y)
    return alphas, min(y - scores, key=lambda bias: hinge_loss(y, scores + bias))


def svm_decision(K, y, alphas, bias):
    return (K * alphas * y).sum(axis=1) + bias
