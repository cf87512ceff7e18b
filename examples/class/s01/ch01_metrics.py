import numpy as np


def r2_score(y_true, y_pred):
    if len(set(y_true)) == 1:
        return float(list(y_true) == list(y_pred))
    return 1 - np.mean(np.square(y_true - y_pred)) / np.var(y_true)
