import numpy as np


def best_mse_split(X, y):
    best, n = None, len(y)
    for feature, column in enumerate(X.T):
        order = np.argsort(column)
        values, sums, squares = column[order], np.cumsum(y[order]), np.sum(y**2)
        for i in np.flatnonzero(values[1:] > values[:-1]):
            cost = squares - sums[i] ** 2 / (i + 1) - (sums[-1] - sums[i]) ** 2 / (n - i - 1)
            if best is None or cost < best[0]:
                best = cost, feature, (values[i] + values[i + 1]) / 2
    return best and best[1:]
