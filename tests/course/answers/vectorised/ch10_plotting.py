import numpy as np


def plot_fit(ax, x, y, coefficients):
    grid = np.linspace(x.max(), x.min(), 100)
    ax.scatter(x, y, c=y, s=40, label="samples")
    ax.plot(grid, np.vander(grid, len(coefficients), increasing=True) @ coefficients, label="fit")
    ax.axhline(0, color="grey")
    ax.set(xlabel="x", ylabel="y", title="A fit")
    ax.grid(True)
    ax.legend()


def plot_validation_curve(ax, alphas, train_scores, val_scores):
    ax.set_xscale("log", base=2)
    ax.plot(alphas, np.c_[train_scores, val_scores], "k", label=["train", "validation"])
    ax.axvline(alphas[val_scores.argmax()], label="best")
    ax.scatter(alphas[val_scores.argmax()], val_scores.max())
    ax.fill_between(alphas, train_scores, val_scores, alpha=0.1)
    ax.legend(loc="lower left")


def plot_decision_regions(ax, X, y, coef, intercept):
    u, v = np.meshgrid(*np.linspace(X.min(axis=0), X.max(axis=0), 100).T, indexing="ij")
    scores = np.c_[u.ravel(), v.ravel()] @ coef.T + intercept
    chances = np.exp(scores - scores.max(axis=1, keepdims=True))
    cells = (chances / chances.sum(axis=1, keepdims=True)).argmax(axis=1).reshape(u.shape)
    mesh = ax.pcolormesh(u, v, cells, shading="gouraud", cmap="Pastel1")
    ax.figure.colorbar(mesh, ax=ax)
    ax.contour(u, v, cells, colors="black")
    ax.scatter(*X.T, c=y, cmap="Set1", edgecolors="k")
