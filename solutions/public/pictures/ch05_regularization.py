"""Shrunken lines and coefficients, and the curve that shrinks them."""

import numpy as np

from fitlings import Case

from ._charts import curve, linear_model

ridge_closed_form = lasso = elastic_net = linear_model
soft_threshold = curve


def soft_threshold_sweep(case: Case) -> Case:
    threshold = case.args["threshold"]
    unit = threshold or float(np.max(np.abs(case.args["z"]))) or 1.0
    z = unit * np.linspace(-3, 3, 121)
    corners = np.array([[-3, -1, 1, 3], [-2, 0, 0, 2]]) * unit
    return Case(dict(z=z, threshold=threshold), np.interp(z, *corners) if threshold else z)
