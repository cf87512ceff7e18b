import matplotlib.pyplot as plt
import numpy as np


def plot_fit(ax, x, y, coefficients):
    plt.sca(ax)
    plt.scatter(x, y)
    plt.plot(*np.polynomial.Polynomial(coefficients).linspace(100, (x.min(), x.max())))
    plt.xlabel("$x$")
    plt.ylabel("$y$")
    plt.show()


def plot_validation_curve(ax, alphas, train_scores, val_scores):
    train, validation = ax.plot(alphas[::-1], train_scores[::-1], alphas, val_scores)
    ax.semilogx()
    ax.figure.legend([validation, train], ["validation", "train"])


def plot_decision_regions(ax, X, y, coef, intercept):
    low, high = X.min(axis=0), X.max(axis=0)
    half = (high - low) / 198
    edges = np.linspace(low - half, high + half, 101)
    u, v = ((edges[1:] + edges[:-1]) / 2).T
    scores = coef[:, :1, None] * u + coef[:, 1:, None] * v[:, None] + intercept[:, None, None]
    ax.scatter(*X.T, facecolors="white", edgecolors=[f"C{label}" for label in y], zorder=2)
    ax.pcolormesh(edges[:, 0], edges[::-1, 1], scores.argmax(axis=0)[::-1], shading="flat")
