"""Exact and fast distance, neighbour and decision-tree kernels."""

from fitkernels._core import (
    best_gini_split,
    best_mse_split,
    fit_tree,
    nearest_neighbors,
    pairwise_distances,
    predict_tree,
)

__all__ = [
    "best_gini_split",
    "best_mse_split",
    "fit_tree",
    "nearest_neighbors",
    "pairwise_distances",
    "predict_tree",
]
