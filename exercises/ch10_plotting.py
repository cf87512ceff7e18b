"""Plotting: look at your model

Each function must return its result and leave its arguments unchanged.
Check your answers with: pytest grader/ -k ch10_plotting
"""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray


def plot_fit(
    ax: Axes, x: NDArray[np.float64], y: NDArray[np.float64], coefficients: NDArray[np.float64]
) -> None:
    """Draw samples, and a polynomial that was fitted to them, on the Axes `ax`.

    - The samples (x, y), with ax.scatter.
    - One line, with ax.plot: the polynomial at 100 evenly spaced points from
      min(x) to max(x). coefficients[i] multiplies x to the power i, so
      [1, 0, 3] is 1 + 3x².
    - The axis labels "x" and "y".

    x, y: shape (n,), unsorted, of sizes from 1e-10 to 1e7. x may repeat, but its range
    is over 1% of its size. There are one or more coefficients, and some may be 0.

    Use the methods of `ax`, not plt. The data on it is judged, never the pixels:
    draw no other points or curves, but colours, a title, a grid or a legend are free.

    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()
    >>> _ = plot_fit(ax, np.array([2.0, 0.0]), np.array([12.0, 2.0]), np.array([1.0, 0.0, 3.0]))
    >>> round(float(max(ax.lines[0].get_ydata())), 3)  # 1 + 3 * 2²
    13.0
    """
    raise NotImplementedError  # replace this line with your code


def plot_validation_curve(
    ax: Axes,
    alphas: NDArray[np.float64],
    train_scores: NDArray[np.float64],
    val_scores: NDArray[np.float64],
) -> None:
    """Draw on the Axes `ax` how two scores change with the penalty alpha.

    - A line of train_scores against alphas, labelled "train".
    - A line of val_scores against alphas, labelled "validation".
    - A logarithmic x axis. The y axis stays linear: a score may be negative.
    - A legend that names both lines.

    All three arrays have shape (n,), n >= 2. The alphas are positive and ascending.

    Use the methods of `ax`, not plt. The data on it is judged, never the pixels:
    colours, markers, axis labels, a title or a mark at the best alpha are free.
    That mark may have a legend entry of its own.

    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()
    >>> alphas = np.array([0.1, 10.0])
    >>> _ = plot_validation_curve(ax, alphas, np.array([0.9, 0.7]), np.array([0.5, 0.6]))
    >>> ax.get_xscale()
    'log'
    """
    raise NotImplementedError  # replace this line with your code


def plot_decision_regions(
    ax: Axes,
    X: NDArray[np.float64],
    y: NDArray[np.int64],
    coef: NDArray[np.float64],
    intercept: NDArray[np.float64],
) -> None:
    """Draw on the Axes `ax` where a softmax model predicts each class, and the samples.

    Feature 0 runs along the x axis, and feature 1 along the y axis.

    - The regions, with ax.pcolormesh: 100 x 100 cells, whose centres are evenly
      spaced from each feature's minimum to its maximum, with no margin. A cell's
      value is the class c with the highest score at its centre:
      coef[c] @ centre + intercept[c].
    - The samples, with ax.scatter, in one call or one a class: a colour for each y.

    X: shape (n, 2), of sizes from 1e-8 to 1e6; neither feature is constant.
    coef: shape (classes, 2). intercept: shape (classes,).
    y: shape (n,), holding every class from 0 up; there are 2 to 4.
    The scores may all be negative, or as large as a million. No cell is a near tie.

    Use the methods of `ax`, not plt. The data on it is judged, never the pixels:
    draw no other points, but colour maps, labels, a legend or a colorbar are free.

    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()
    >>> X, coef = np.array([[0.0, 0.0], [4.0, 1.0]]), np.array([[0.0, 0.0], [1.0, 0.0]])
    >>> _ = plot_decision_regions(ax, X, np.array([0, 1]), coef, np.array([0.0, -3.0]))
    >>> (mesh,) = [each for each in ax.collections if hasattr(each, "get_coordinates")]
    >>> int(mesh.get_array().sum())  # class 1 has the quarter of the cells where x > 3
    2500
    """
    raise NotImplementedError  # replace this line with your code
