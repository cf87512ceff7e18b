def _spaced(values):
    low, high = min(values), max(values)
    return [low + (high - low) * i / 99 for i in range(100)]


def plot_fit(ax, x, y, coefficients):
    grid, curve = _spaced(x), []
    for point in grid:
        value = 0
        for coefficient in reversed(coefficients):
            value = value * point + coefficient
        curve.append(value)
    ax.plot(grid, curve, "r--")
    ax.scatter(list(x), list(y), marker="x")
    ax.set_xlabel("x")
    ax.set_ylabel("y")
    return ax


def plot_validation_curve(ax, alphas, train_scores, val_scores):
    ax.semilogx(list(alphas), list(val_scores), "s--")
    ax.semilogx(list(alphas), list(train_scores), "o-")
    ax.legend(["validation", "train"])


def plot_decision_regions(ax, X, y, coef, intercept):
    across, up = _spaced(X[:, 0].tolist()), _spaced(X[:, 1].tolist())
    models = list(zip(*coef.T.tolist(), intercept.tolist(), strict=True))
    cells = []
    for v in up:
        scores = [[a * u + b * v + c for a, b, c in models] for u in across]
        cells.append([each.index(max(each)) for each in scores])
    ax.pcolormesh(across, up, cells)
    for label in sorted(set(y)):
        ax.scatter(X[y == label, 0], X[y == label, 1], label=f"class {label}")
    ax.legend()
