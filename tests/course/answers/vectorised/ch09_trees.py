import numpy as np


def gini(y):
    return (y[:, None] != y).mean() if y.size else 0


def _best_split(X, columns):
    """The least summed variance of `columns`, by mean(y²) - mean(y)², just below the next value."""
    order = np.argsort(X, axis=0)
    values, n = np.sort(X, axis=0), len(X)
    sums, squares = (np.cumsum(columns[order] ** power, axis=0) for power in (1, 2))
    sizes = np.arange(1, n)[:, None, None]
    left = squares[:-1] - sums[:-1] ** 2 / sizes
    right = squares[-1] - squares[:-1] - (sums[-1] - sums[:-1]) ** 2 / (n - sizes)
    scores = np.where(values[:-1] < values[1:], (left + right).sum(axis=2), np.inf)
    if not np.isfinite(scores).any():
        return None
    cut, feature = np.unravel_index(scores.argmin(), scores.shape)
    return np.array([feature, np.nextafter(values[cut + 1, feature], -np.inf)])


def best_gini_split(X, y):
    return _best_split(X, (y[:, None] == np.unique(y)).astype(float))


def best_mse_split(X, y):
    return _best_split(X, y[:, None])


def fit_tree(X, y, max_depth, criterion):
    search = {"gini": best_gini_split, "mse": best_mse_split}[criterion]
    split = search(X, y) if max_depth and np.ptp(y) else None
    if split is None:
        return {
            "value": y.mean() if criterion == "mse" else np.bincount(y - y.min()).argmax() + y.min()
        }
    left = X[:, int(split[0])] <= split[1]
    below = [fit_tree(X[side], y[side], max_depth - 1, criterion) for side in (left, ~left)]
    return {"feature": split[0], "threshold": split[1], "left": below[0], "right": below[1]}


def predict_tree(tree, X):
    if "value" in tree:
        return np.full(len(X), tree["value"])
    sides = predict_tree(tree["left"], X), predict_tree(tree["right"], X)
    return np.where(X[:, tree["feature"]] <= tree["threshold"], *sides)
