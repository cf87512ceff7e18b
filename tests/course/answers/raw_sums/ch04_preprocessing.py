import numpy as np


def standard_scale(X_train, X):
    mean = X_train.mean(axis=0)
    flat = (X_train == X_train[0]).all(axis=0)
    variance = np.where(flat, 1, (X_train**2).mean(axis=0) - mean**2)
    return (X - mean) / np.sqrt(variance)
