import numpy as np


def sigmoid(z):
    return (1 + np.tanh(z / 2)) / 2


def logit(p):
    return np.log(np.divide(p, 1 - p))
