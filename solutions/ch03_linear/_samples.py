"""Regression data for this chapter's hidden cases."""

from .._shared.draws import Args, Floats, Rng, between, off_centre
from ..public.datasets import iris

Fit = tuple[Floats, float]


def plane(rng: Rng, n: int, d: int, noise: float = 1) -> Args:
    """Points scattered around a plane that misses the origin."""
    X = off_centre(rng, n, d)
    intercept = rng.uniform(2, 6) * rng.choice([-1, 1])
    return dict(X=X, y=X @ rng.normal(0, 2, d) + intercept + rng.normal(0, noise, n))


def flowers(rng: Rng) -> Args:
    """One measurement of some irises, to be predicted from the other three."""
    table = rng.permutation(rng.choice(iris()[0], between(rng, 10, 25), replace=False), axis=1)
    return dict(X=table[:, 1:], y=table[:, 0])
