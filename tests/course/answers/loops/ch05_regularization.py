import numpy as np


def centre(X, y):
    columns = X.T.tolist()
    means = [sum(column) / len(y) for column in columns]
    centred = [[value - mean for value in c] for c, mean in zip(columns, means, strict=True)]
    y_mean = sum(y.tolist()) / len(y)
    return centred, means, [value - y_mean for value in y.tolist()], y_mean


def dot(a, b):
    return sum(p * q for p, q in zip(a, b, strict=True))


def ridge_closed_form(X, y, alpha):
    columns, means, targets, y_mean = centre(X, y)
    rows = [[dot(a, b) for b in [*columns, targets]] for a in columns]
    for i, row in enumerate(rows):
        row[i] += alpha
    for i in range(len(rows)):  # Gauss-Jordan elimination
        rows[i] = [value / rows[i][i] for value in rows[i]]
        for k in range(len(rows)):
            if k != i:
                rows[k] = [a - rows[k][i] * b for a, b in zip(rows[k], rows[i], strict=True)]
    coef = [row[-1] for row in rows]
    return [coef, y_mean - dot(coef, means)]


def soft_threshold(z, threshold):
    if np.ndim(z):
        return [soft_threshold(item, threshold) for item in z]
    if z > threshold:
        return z - threshold
    return z + threshold if z < -threshold else 0


def lasso(X, y, alpha):
    return elastic_net(X, y, alpha, 1)


def elastic_net(X, y, alpha, l1_ratio):
    columns, means, residual, y_mean = centre(X, y)
    n, coef = len(y), [0.0] * len(columns)
    for _ in range(200):
        for j, column in enumerate(columns):
            size = dot(column, column) / n
            pull = dot(column, residual) / n + size * coef[j]
            new = soft_threshold(pull, alpha * l1_ratio) / (size + alpha * (1 - l1_ratio))
            residual = [r + x * (coef[j] - new) for r, x in zip(residual, column, strict=True)]
            coef[j] = new
    return coef, y_mean - dot(coef, means)
