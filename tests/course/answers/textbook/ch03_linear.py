import numpy as np


def fit_line(x, y):
    A = np.c_[x, np.ones(len(x))]
    return np.linalg.inv(A.T @ A) @ A.T @ y


def normal_equation(X, y):
    A = np.c_[np.ones(len(X)), X]
    theta = np.linalg.pinv(A.T @ A) @ A.T @ y
    return theta[1:], theta[0]
