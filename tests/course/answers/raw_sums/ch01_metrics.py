"""The one-pass formulas of statistics books. They lose digits, but rounding must decide no mark."""

import numpy as np


def r2_score(y_true, y_pred):
    residual = np.sum((y_true - y_pred) ** 2)
    total = y_true @ y_true - y_true.sum() ** 2 / len(y_true)
    return 1 - residual / total if total else float(residual == 0)


def mean_squared_error(y_true, y_pred):
    return np.mean(y_true**2) - 2 * np.mean(y_true * y_pred) + np.mean(y_pred**2)
