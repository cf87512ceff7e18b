import math
import statistics
from fractions import Fraction

import numpy as np


def mean_squared_error(y_true, y_pred):
    return math.dist(y_true, y_pred) ** 2 / len(y_true)


def r2_score(y_true, y_pred):
    variance = statistics.pvariance(y_true.tolist())
    if not variance:
        return float(np.array_equal(y_true, y_pred))
    return (variance - mean_squared_error(y_true, y_pred)) / variance


def accuracy(y_true, y_pred):
    return 1 - Fraction(len(np.flatnonzero(y_true - y_pred)), len(y_true))
