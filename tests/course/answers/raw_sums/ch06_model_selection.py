def bias_variance(predictions, y_true):
    mean = predictions.mean(axis=0)
    return ((mean - y_true) ** 2).mean(), ((predictions**2).mean(axis=0) - mean**2).mean()
