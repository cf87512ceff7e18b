from collections import Counter
from itertools import pairwise


def gini(y):
    return sum(count / len(y) * (1 - count / len(y)) for count in Counter(y).values())


def _variance(y):
    mean = sum(y) / len(y)
    return sum((value - mean) ** 2 for value in y) / len(y)


def _best_split(X, y, impurity):
    best, lowest = None, float("inf")
    for feature, column in enumerate(X.T.tolist()):
        for low, high in pairwise(sorted(set(column))):
            threshold, left, right = (low + high) / 2, [], []
            for value, target in zip(column, y.tolist(), strict=True):
                (left if value <= threshold else right).append(target)
            score = len(left) * impurity(left) + len(right) * impurity(right)
            if score <= lowest:  # ties go to the last split
                best, lowest = [feature, threshold], score
    return best


def best_gini_split(X, y):
    return _best_split(X, y, gini)


def best_mse_split(X, y):
    return _best_split(X, y, _variance)


def fit_tree(X, y, max_depth, criterion, depth=0):
    split = None
    if depth < max_depth and len(set(y)) > 1:
        split = _best_split(X, y, gini if criterion == "gini" else _variance)
    if split is None:
        return {
            "value": max(sorted(y), key=list(y).count) if criterion == "gini" else sum(y) / len(y)
        }
    node = {"feature": split[0], "threshold": split[1]}
    for side, wanted in [("right", False), ("left", True)]:
        rows = [i for i in range(len(y)) if (X[i][split[0]] <= split[1]) == wanted]
        node[side] = fit_tree(X[rows], y[rows], max_depth, criterion, depth + 1)
    return node


def predict_tree(tree, X):
    def descend(node, row):
        if "feature" not in node:
            return node["value"]
        return descend(node["right" if row[node["feature"]] > node["threshold"] else "left"], row)

    return [descend(tree, row) for row in X.tolist()]
