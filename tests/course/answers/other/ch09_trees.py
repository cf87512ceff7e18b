import random
from fractions import Fraction
from statistics import fmean, multimode

import numpy as np


def gini(y):
    labels = y.tolist()
    return Fraction(sum(len(labels) - labels.count(a) for a in labels), len(labels) ** 2 or 1)


def _best_split(X, unlike):
    """Impurity as the mean unlikeness of two rows; any best split, at a random threshold."""
    scored = []
    for feature, column in enumerate(X.T):
        values = np.unique(column)
        for low, gap in zip(values, np.diff(values), strict=False):
            sides = (column <= low, column > low)
            score = sum(side @ unlike @ side / side.sum() for side in sides)
            scored.append((score, feature, low + gap * random.uniform(0, 0.9)))
    if not scored:
        return None
    least = min(scored)[0]
    return random.choice([split for score, *split in scored if score <= least * (1 + 1e-12)])


def best_gini_split(X, y):
    return _best_split(X, 1.0 * (y[:, None] != y))


def best_mse_split(X, y):
    return _best_split(X, (y[:, None] - y) ** 2)


def fit_tree(X, y, max_depth, criterion):
    search = best_gini_split if criterion == "gini" else best_mse_split
    root = {}
    stack = [(root, X, y, 0)]
    while stack:
        node, X, y, depth = stack.pop()
        if depth == max_depth or len(set(y)) == 1 or not (split := search(X, y)):
            node["value"] = float(min(multimode(y))) if criterion == "gini" else fmean(y)
            continue
        node.update(feature=split[0], threshold=split[1], left={}, right={})
        left = X[:, split[0]] <= split[1]
        stack.append((node["left"], X[left], y[left], depth + 1))
        stack.append((node["right"], X[~left], y[~left], depth + 1))
    return root


def predict_tree(tree, X):
    values, stack = np.empty(len(X)), [(tree, np.arange(len(X)))]
    while stack:
        node, rows = stack.pop()
        if "value" in node:
            values[rows] = node["value"]
        else:
            left = X[rows, node["feature"]] <= node["threshold"]
            stack += [(node["left"], rows[left]), (node["right"], rows[~left])]
    return values
