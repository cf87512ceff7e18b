import statistics

import numpy as np


def by_column(transform, X_train, X):
    pairs = zip(X_train.T.tolist(), X.T, strict=True)
    return np.column_stack([transform(train, new) for train, new in pairs])


def standard_scale(X_train, X):
    def transform(train, new):
        return (new - statistics.mean(train)) / (statistics.pstdev(train) or 1)

    return by_column(transform, X_train, X)


def min_max_scale(X_train, X):
    def transform(train, new):
        low, high = min(train), max(train)
        return 1 - (high - new) / (high - low) if high > low else new - low

    return by_column(transform, X_train, X)


def robust_scale(X_train, X):
    def transform(train, new):
        lower, median, upper = statistics.quantiles(train, method="inclusive")
        return (new - median) / (upper - lower or 1)

    return by_column(transform, X_train, X)


def one_hot_encode(train_values, values):
    position = {name: j for j, name in enumerate(sorted(set(train_values)))}
    rows = np.eye(len(position) + 1, len(position), dtype=np.uint8)
    return rows[[position.get(value, -1) for value in values]]


def label_encode(labels):
    classes = tuple(sorted(set(labels.tolist())))
    return (labels[:, None] > np.array(classes)).sum(axis=1).astype(float), classes


def impute(X_train, X, strategy):
    statistic = getattr(statistics, "mode" if strategy == "most_frequent" else strategy)

    def transform(train, new):
        return np.nan_to_num(new, nan=statistic(sorted(x for x in train if x == x)))

    return by_column(transform, X_train, X)


def function_transform(X, func, columns):
    return func(X, out=X.copy(), where=[j in columns for j in range(X.shape[1])])
