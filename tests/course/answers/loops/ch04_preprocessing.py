import math


def scale(X_train, X, statistics):
    pairs = [statistics(sorted(column)) for column in X_train.T.tolist()]
    return [
        [(x - centre) / (spread or 1) for x, (centre, spread) in zip(row, pairs, strict=True)]
        for row in X.tolist()
    ]


def percentile(ordered, share):
    position = (len(ordered) - 1) * share
    below, above = math.floor(position), math.ceil(position)
    return ordered[below] * (1 - position + below) + ordered[above] * (position - below)


def standard_scale(X_train, X):
    def statistics(column):
        mean = sum(column) / len(column)
        variance = sum((x - mean) ** 2 for x in column) / len(column)
        return mean, 0 if column[0] == column[-1] else variance**0.5

    return scale(X_train, X, statistics)


def min_max_scale(X_train, X):
    return scale(X_train, X, lambda column: (column[0], column[-1] - column[0]))


def robust_scale(X_train, X):
    def statistics(column):
        return percentile(column, 0.5), percentile(column, 0.75) - percentile(column, 0.25)

    return scale(X_train, X, statistics)


def one_hot_encode(train_values, values):
    categories = sorted(set(train_values))
    return [[int(value == category) for category in categories] for value in values]


def label_encode(labels):
    classes = sorted(set(labels))
    return [classes.index(label) for label in labels], classes


def impute(X_train, X, strategy):
    result = X.tolist()
    for j, column in enumerate(X_train.T.tolist()):
        known = sorted(x for x in column if not math.isnan(x))
        if strategy == "mean":
            filling = sum(known) / len(known)
        elif strategy == "median":
            filling = percentile(known, 0.5)
        else:
            filling = max(known, key=known.count)
        for row in result:
            if math.isnan(row[j]):
                row[j] = filling
    return result


def function_transform(X, func, columns):
    return [[func(x) if j in columns else x for j, x in enumerate(row)] for row in X]
