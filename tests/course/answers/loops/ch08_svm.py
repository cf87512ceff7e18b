import math
import random


def dot(a, b):
    return sum(p * q for p, q in zip(a, b, strict=True))


def hinge_loss(y, scores):
    return sum(max(0, 1 - label * score) for label, score in zip(y, scores, strict=True)) / len(y)


def margin_width(coef):
    return 2 / math.sqrt(dot(coef, coef))


def polynomial_kernel(A, B, degree, gamma, coef0):
    return [[(gamma * dot(a, b) + coef0) ** degree for b in B] for a in A]


def rbf_kernel(A, B, gamma):
    return [[math.exp(-gamma * math.dist(a, b) ** 2) for b in B] for a in A]


def fit_svm(K, y, C):
    """Simplified SMO: random partners, then the best of the biases that rows ask for."""
    K, y, n = K.tolist(), y.tolist(), len(y)
    alphas, b, quiet, chance = [0.0] * n, 0.0, 0, random.Random(0)

    def error(i):
        return sum(alphas[k] * y[k] * K[i][k] for k in range(n)) + b - y[i]

    while quiet < 100:
        quiet += 1
        for i in range(n):
            e_i = error(i)
            if not (
                (y[i] * e_i < -1e-3 and alphas[i] < C) or (y[i] * e_i > 1e-3 and alphas[i] > 0)
            ):
                continue
            j = (i + chance.randrange(1, n)) % n
            e_j, a_i, a_j = error(j), alphas[i], alphas[j]
            if y[i] == y[j]:
                low, high = max(0, a_i + a_j - C), min(C, a_i + a_j)
            else:
                low, high = max(0, a_j - a_i), min(C, C + a_j - a_i)
            new = a_j - y[j] * (e_i - e_j) / (2 * K[i][j] - K[i][i] - K[j][j])
            new = min(high, max(low, new))
            if abs(new - a_j) < 1e-5:
                continue
            alphas[i], alphas[j] = a_i + y[i] * y[j] * (a_j - new), new
            b_i, b_j = b - error(i), b - error(j)
            b = b_i if 0 < alphas[i] < C else b_j if 0 < alphas[j] < C else (b_i + b_j) / 2
            quiet = 0
    wanted = [b - error(i) for i in range(n)]
    return alphas, min(wanted, key=lambda c: sum(max(0, y[i] * (wanted[i] - c)) for i in range(n)))


def svm_decision(K, y, alphas, bias):
    return [bias + sum(a * t * k for a, t, k in zip(alphas, y, row, strict=True)) for row in K]
