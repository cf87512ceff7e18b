import numpy as np


def mean_squared_error(y_true, y_pred):
    return np.square(y_pred - y_true).sum() / y_true.size


def r2_score(y_true, y_pred):
    residual = ((y_true - y_pred) ** 2).sum()
    total = ((y_true - y_true.mean()) ** 2).sum()
    if total == 0:
        return 1.0 if residual == 0 else 0.0
    return 1 - residual / total


def accuracy(y_true, y_pred):
    return np.count_nonzero(y_true == y_pred) / y_true.size
