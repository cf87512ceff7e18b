from itertools import combinations_with_replacement

import numpy as np


def with_ones(X):
    return np.c_[X, np.ones(len(X))]


def fit_line(x, y):
    return tuple(np.linalg.lstsq(with_ones(x), y)[0])


def normal_equation(X, y):
    Q, R = np.linalg.qr(with_ones(X))
    theta = np.linalg.solve(R, Q.T @ y)
    return theta[:-1], theta[-1]


def predict_linear(X, coef, intercept):
    return np.einsum("ij,j", with_ones(X), np.append(coef, intercept))


def polynomial_features(X, degree, include_bias=True):
    # Choosing `degree` factors from (1, a, b, ...) gives each term once, and in order.
    factors = [np.ones(len(X)), *X.T]
    columns = [np.prod(c, axis=0) for c in combinations_with_replacement(factors, degree)]
    return np.transpose(columns if include_bias else columns[1:])


def gradient_descent(X, y, learning_rate, epochs):
    # One step is an affine map, so all the steps are a power of one matrix.
    A = with_ones(X)
    step = np.eye(A.shape[1] + 1)
    step[:-1] += 2 * learning_rate / len(y) * A.T @ np.c_[-A, y]
    theta = np.linalg.matrix_power(step, epochs)[:-1, -1]
    return theta[:-1], theta[-1]
