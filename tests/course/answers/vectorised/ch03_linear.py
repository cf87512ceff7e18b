import itertools

import numpy as np


def with_ones(X):
    return np.c_[np.ones(len(X)), X]


def fit_line(x, y):
    return np.polyfit(x, y, 1)


def normal_equation(X, y):
    A = with_ones(X)
    theta = np.linalg.inv(A.T @ A) @ A.T @ y
    return theta[1:], theta[0]


def predict_linear(X, coef, intercept):
    return (X * coef).sum(axis=1) + intercept


def polynomial_features(X, degree, include_bias=True):
    every = itertools.product(range(degree, -1, -1), repeat=X.shape[1])
    powers = np.array(sorted((p for p in every if sum(p) <= degree), key=sum))
    return (X[:, None] ** powers).prod(axis=2)[:, int(not include_bias) :]


def gradient_descent(X, y, learning_rate, epochs):
    A = with_ones(X)
    theta = np.zeros(A.shape[1])
    for _ in range(epochs):
        theta = theta - learning_rate * (2 / len(y)) * A.T @ (A @ theta - y)
    return theta[1:], theta[0]
