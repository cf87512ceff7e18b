import numpy as np


def standard_scale(X_train, X):
    shifted = X_train - X_train[0]
    std = np.sqrt(np.abs((shifted**2).mean(axis=0) - shifted.mean(axis=0) ** 2))
    std[(X_train == X_train[0]).all(axis=0)] = 1
    return (X - X_train.mean(axis=0)) / std


def min_max_scale(X_train, X):
    span = np.ptp(X_train, axis=0)
    scale = 1 / (span + (span == 0))
    return X * scale - X_train.min(axis=0) * scale


def robust_scale(X_train, X):
    iqr = np.quantile(X_train, 0.75, axis=0) - np.quantile(X_train, 0.25, axis=0)
    iqr[iqr == 0] = 1
    return (X - np.median(X_train, axis=0)) / iqr


def one_hot_encode(train_values, values):
    return values[:, None] == np.unique(train_values)


def label_encode(labels):
    return np.unique(labels, return_inverse=True)[::-1]


def impute(X_train, X, strategy):
    if strategy == "most_frequent":
        ordered = np.sort(X_train, axis=0)
        counts = (ordered[:, None] == ordered).sum(axis=1)
        fillings = ordered[counts.argmax(axis=0), np.arange(X.shape[1])]
    else:
        fillings = {"mean": np.nanmean, "median": np.nanmedian}[strategy](X_train, axis=0)
    result = X.copy()
    rows, columns = np.nonzero(np.isnan(X))
    result[rows, columns] = fillings[columns]
    return result


def function_transform(X, func, columns):
    return np.where(np.isin(range(X.shape[1]), columns), func(X), X)
