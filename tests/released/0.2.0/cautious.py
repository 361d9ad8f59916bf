def update(weights, bias, x, label, rate):
    if label * (weights @ x + bias) <= 1:
        return weights + rate * label * x, bias + rate * label
    return weights, bias
