"""A student's own solver, stopped where students stop, is told what is wrong with it."""

import pytest

from support import grade_code

ISTA = """
def lasso(X, y, alpha):
    w, b, n, step = np.zeros(X.shape[1]), 0.0, len(y), 0.1
    for _ in range(400):
        errors = X @ w + b - y
        w = w - step * X.T @ errors / n
        w = np.sign(w) * np.maximum(np.abs(w) - step * alpha, 0)
        b = b - step * errors.mean()
    return w, b
"""
DESCENT = """
def logistic_regression(X, y, alpha):
    w, b, n, step = np.zeros(X.shape[1]), 0.0, len(y), 0.1
    for _ in range(500):
        errors = 1 / (1 + np.exp(-X @ w - b)) - y
        w = w - step * (X.T @ errors / n + alpha * w)
        b = b - step * errors.mean()
    return w, b
"""
SLIPS = [
    (ISTA, "step * alpha", "step * alpha / n", "summed_loss"),
    (ISTA, "step * alpha", "step * alpha / 2", "penalty_halved"),
    (ISTA, "step * alpha", "alpha", "threshold_not_scaled_by_the_step"),
    (ISTA, "errors.mean()", "(errors.mean() + alpha * np.sign(b))", "penalised_intercept"),
    (ISTA, "range(400)", "range(100)", "not_converged"),
    (ISTA, "range(400)", "range(200)", "not_converged"),
    (ISTA, "b - y", "b + y - 2 * (X @ w + b)", "diverged"),
    (DESCENT, "alpha * w", "alpha * w / n", "summed_loss"),
    (DESCENT, "alpha * w", "2 * alpha * w", "penalty_doubled"),
    (DESCENT, " + alpha * w", "", "no_penalty"),
    (DESCENT, "errors.mean()", "(errors.mean() + alpha * b)", "penalised_intercept"),
    (DESCENT, "len(y), 0.1", "len(y), 0.02", "not_converged"),
    (DESCENT, "range(500)", "range(200)", "not_converged"),
    (DESCENT, "- step", "+ step", "diverged"),
]


@pytest.mark.parametrize(
    ("solver", "right", "wrong", "mistake"), SLIPS, ids=[slip[-1] for slip in SLIPS]
)
def test_a_slip_in_a_loose_solver_is_named(course, launcher, solver, right, wrong, mistake):
    name = "lasso" if solver is ISTA else "logistic_regression"
    assert grade_code(course, launcher, name, solver.replace(right, wrong)).mistake == mistake
