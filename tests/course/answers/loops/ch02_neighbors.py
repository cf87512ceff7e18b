import math
from collections import Counter


def pairwise_distances(A, B):
    return [[math.dist(a, b) for b in B.tolist()] for a in A.tolist()]


def nearest_neighbors(X_train, X_query, k):
    # Ties go to the last row.
    return [
        sorted(range(len(row) - 1, -1, -1), key=row.__getitem__)[:k]
        for row in pairwise_distances(X_query, X_train)
    ]


def knn_regress(X_train, y_train, X_query, k):
    return [sum(y_train[i] for i in row) / k for row in nearest_neighbors(X_train, X_query, k)]


def knn_classify(X_train, y_train, X_query, k):
    winners = []
    for row in nearest_neighbors(X_train, X_query, k):
        votes = Counter(y_train[i] for i in row)
        winners.append(max(sorted(votes), key=votes.get))
    return winners
