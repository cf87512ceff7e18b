import numpy as np


def pairwise_distances(A, B):
    squares = (A * A).sum(axis=1)[:, None] - 2 * A @ B.T + (B * B).sum(axis=1)
    return np.sqrt(np.maximum(squares, 0))


def nearest_neighbors(X_train, X_query, k):
    distances = pairwise_distances(X_query, X_train)
    chosen = np.argpartition(distances, k - 1)[:, :k]
    return np.take_along_axis(chosen, np.take_along_axis(distances, chosen, 1).argsort(), 1)


def knn_regress(X_train, y_train, X_query, k):
    return y_train[nearest_neighbors(X_train, X_query, k)] @ np.full(k, 1 / k)


def knn_classify(X_train, y_train, X_query, k):
    labels, codes = np.unique(y_train, return_inverse=True)
    votes = np.eye(len(labels))[codes[nearest_neighbors(X_train, X_query, k)]].sum(axis=1)
    return labels[votes.argmax(axis=1)]
