import math
import random


def train_test_split(n, test_fraction, seed):
    test = random.Random(seed).sample(range(n), math.ceil(n * test_fraction))
    return [row for row in range(n) if row not in test], test


def kfold_indices(n, k):
    folds = []
    for fold in range(k):
        folds += [fold] * (n // k + (fold < n % k))
    return [
        [[i for i in range(n) if folds[i] != fold], [i for i in range(n) if folds[i] == fold]]
        for fold in range(k)
    ]


def diagnose_fit(train_score, test_score, min_score, max_gap):
    faults = {"underfit": train_score < min_score, "overfit": train_score - test_score > max_gap}
    for name, applies in faults.items():
        if applies:
            return name
    return "good"


def ridge(X, y, alpha):
    rows = [[1, *row, target] for row, target in zip(X.tolist(), y.tolist(), strict=True)]
    size = len(rows[0]) - 1
    system = [[sum(r[i] * r[j] for r in rows) for j in range(size + 1)] for i in range(size)]
    for i in range(1, size):
        system[i][i] += alpha
    for i in range(size):
        for other in set(range(size)) - {i}:
            factor = system[other][i] / system[i][i]
            system[other] = [a - factor * b for a, b in zip(system[other], system[i], strict=True)]
    return [system[i][-1] / system[i][i] for i in range(size)]


def select_alpha(X_train, y_train, X_val, y_val, alphas):
    best, best_score = None, -math.inf
    total = sum((y - sum(y_val) / len(y_val)) ** 2 for y in y_val)
    for alpha in alphas:
        intercept, *coef = ridge(X_train, y_train, alpha)
        residual = 0
        for row, y in zip(X_val, y_val, strict=True):
            residual += (y - intercept - sum(x * w for x, w in zip(row, coef, strict=True))) ** 2
        if 1 - residual / total > best_score:
            best, best_score = alpha, 1 - residual / total
    return best


def early_stopping(val_losses, patience):
    best, lowest, waited = None, math.inf, 0
    for epoch in range(len(val_losses)):
        waited += 1
        if val_losses[epoch] < lowest:
            best, lowest, waited = epoch, val_losses[epoch], 0
        if waited == patience:
            break
    return best


def bias_variance(predictions, y_true):
    bias_squared = variance = 0
    for guesses, target in zip(predictions.T.tolist(), y_true, strict=True):
        average = sum(guesses) / len(guesses)
        bias_squared += (average - target) ** 2 / len(y_true)
        variance += sum((guess - average) ** 2 for guess in guesses) / predictions.size
    return [bias_squared, variance]
