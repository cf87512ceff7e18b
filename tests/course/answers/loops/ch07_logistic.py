import math

import numpy as np


def sigmoid(z):
    if isinstance(z, np.ndarray):
        return [sigmoid(item) for item in z]
    return 1 / (1 + math.exp(-z)) if z >= 0 else math.exp(z) / (1 + math.exp(z))


def logit(p):
    if isinstance(p, np.ndarray):
        return [logit(item) for item in p]
    if p in (0, 1):
        return math.inf if p else -math.inf
    return math.log(p / (1 - p))


def log_loss(y, logits):
    total = 0
    for label, z in zip(y, logits, strict=True):
        total += max(z, 0) - label * z + math.log(1 + math.exp(-abs(z)))
    return total / len(y)


def softmax(logits):
    result = []
    for row in logits:
        weights = [math.exp(z - max(row)) for z in row]
        result.append([weight / sum(weights) for weight in weights])
    return result


def cross_entropy(y, logits):
    total = 0
    for label, row in zip(y, logits, strict=True):
        total += max(row) + math.log(sum(math.exp(z - max(row)) for z in row)) - row[label]
    return total / len(y)


def descend(X, y, alpha, outputs, errors_of):
    rows = [[*row, 1.0] for row in X.tolist()]
    W = [[0.0] * len(rows[0]) for _ in range(outputs)]
    for _ in range(2000):
        slopes = [[alpha * weight for weight in w[:-1]] + [0.0] for w in W]
        for row, label in zip(rows, y.tolist(), strict=True):
            logits = [sum(a * b for a, b in zip(w, row, strict=True)) for w in W]
            for slope, error in zip(slopes, errors_of(logits, label), strict=True):
                for j, value in enumerate(row):
                    slope[j] += error * value / len(rows)
        if max(abs(value) for slope in slopes for value in slope) < 1e-4:
            break
        for w, slope in zip(W, slopes, strict=True):
            for j, value in enumerate(slope):
                w[j] -= 0.5 * value
    return [w[:-1] for w in W], [w[-1] for w in W]


def logistic_regression(X, y, alpha):
    coef, intercept = descend(X, y, alpha, 1, lambda logits, label: [sigmoid(logits[0]) - label])
    return coef[0], intercept[0]


def softmax_regression(X, y, alpha):
    def errors(logits, label):
        return [p - (k == label) for k, p in enumerate(softmax([logits])[0])]

    return descend(X, y, alpha, max(y) + 1, errors)
