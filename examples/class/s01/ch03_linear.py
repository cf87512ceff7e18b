import numpy as np


def normal_equation(X, y):
    w = np.linalg.pinv(np.c_[np.ones(len(y)), X]) @ y
    return w[1:], w[0]
