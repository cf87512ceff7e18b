import math


def fit_line(x, y):
    n = len(x)
    sum_x = sum_y = sum_xy = sum_xx = 0
    for a, b in zip(x, y, strict=True):
        sum_x, sum_y, sum_xy, sum_xx = sum_x + a, sum_y + b, sum_xy + a * b, sum_xx + a * a
    slope = (n * sum_xy - sum_x * sum_y) / (n * sum_xx - sum_x**2)
    return [slope, (sum_y - slope * sum_x) / n]


def normal_equation(X, y):
    rows = [[1, *row, target] for row, target in zip(X.tolist(), y.tolist(), strict=True)]
    size = len(rows[0]) - 1
    system = [[sum(r[i] * r[j] for r in rows) for j in range(size + 1)] for i in range(size)]
    for i in range(size):
        system[i] = [value / system[i][i] for value in system[i]]
        for other in range(size):
            if other != i:
                factor = system[other][i]
                system[other] = [system[other][j] - factor * system[i][j] for j in range(size + 1)]
    return [row[-1] for row in system[1:]], system[0][-1]


def predict_linear(X, coef, intercept):
    return [intercept + sum(x * w for x, w in zip(row, coef, strict=True)) for row in X]


def polynomial_features(X, degree, include_bias=True):
    terms, latest = [[]] if include_bias else [], [[]]
    for _ in range(degree):
        latest = [[*t, j] for t in latest for j in range(t[-1] if t else 0, len(X[0]))]
        terms += latest
    return [[math.prod(row[j] for j in term) for term in terms] for row in X]


def gradient_descent(X, y, learning_rate, epochs):
    n, d = X.shape
    coef, intercept = [0] * d, 0
    for _ in range(epochs):
        guesses = predict_linear(X, coef, intercept)
        errors = [y[i] - guesses[i] for i in range(n)]
        for j in range(d):
            coef[j] += learning_rate * 2 / n * sum(errors[i] * X[i][j] for i in range(n))
        intercept += learning_rate * 2 / n * sum(errors)
    return coef, intercept
