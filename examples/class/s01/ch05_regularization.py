import numpy as np


def ridge_closed_form(X, y, alpha):
    A = np.c_[np.ones(len(y)), X]
    root = np.sqrt(alpha) * np.eye(A.shape[1])[1:]
    w = np.linalg.lstsq(np.r_[A, root], np.r_[y, np.zeros(len(root))], rcond=0)[0]
    return w[1:], w[0]


def soft_threshold(z, threshold):
    return z - np.clip(z, -threshold, threshold)
