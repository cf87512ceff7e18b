def mean_squared_error(y_true, y_pred):
    total = 0
    for target, guess in zip(y_true.tolist(), y_pred.tolist(), strict=True):
        total += (target - guess) ** 2
    return total / len(y_true)


def r2_score(y_true, y_pred):
    targets, guesses = y_true.tolist(), y_pred.tolist()
    if len(set(targets)) == 1:
        return 1 if targets == guesses else 0
    mean = sum(targets) / len(targets)
    residual = total = 0
    for target, guess in zip(targets, guesses, strict=True):
        residual += (target - guess) ** 2
        total += (target - mean) ** 2
    return 1 - residual / total


def accuracy(y_true, y_pred):
    right = 0
    for i in range(len(y_true)):
        if y_true[i] == y_pred[i]:
            right += 1
    return right / len(y_true)
