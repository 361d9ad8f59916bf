"""The textbook rules as plain loops, in exact fractions where ties matter."""

from fractions import Fraction


def exact(number):
    return Fraction(str(float(number)))


def perceptron(rows, labels, orders, settings, weights, bias):
    """Mistakes by epoch, and the (weights, bias) after every sample."""
    rows = [[exact(value) for value in row] for row in rows]
    weights, bias = [exact(weight) for weight in weights], exact(bias)
    rate, margin = exact(settings.rate), exact(settings.margin)
    low = -1 if settings.outputs == "bipolar" else 0
    mistakes, trail = [], []
    for order in orders:
        mistakes.append(0)
        for sample in order:
            x, label = rows[sample], 1 if labels[sample] else low
            other = low if labels[sample] else 1
            score = sum(w * value for w, value in zip(weights, x, strict=True)) + bias
            on_tie = {"positive": 1, "negative": low, "mistake": other}[settings.tie]
            output = 1 if score > 0 else low if score < 0 else on_tie
            mistakes[-1] += output != label
            if output != label or (margin and abs(score) <= margin):
                change = rate * (label - other)
                weights = [w + change * value for w, value in zip(weights, x, strict=True)]
                bias += change * (settings.bias == "learn")
            trail.append(([float(w) for w in weights], float(bias)))
    return mistakes, trail


def multi_class(rows, labels, classes, orders, settings):
    """Mistakes by epoch, and the weights (the bias last) after every sample."""
    rows = [[*map(Fraction, row), Fraction(1)] for row in rows]
    weights = [[Fraction(0)] * len(rows[0]) for _ in range(classes)]
    rate, margin = exact(settings.rate), exact(settings.margin)
    mistakes, trail = [], []
    for order in orders:
        mistakes.append(0)
        for sample in order:
            x, label = rows[sample], labels[sample]
            scores = [sum(w * value for w, value in zip(row, x, strict=True)) for row in weights]
            is_wrong = scores.index(max(scores)) != label
            rival = max((c for c in range(classes) if c != label), key=scores.__getitem__)
            mistakes[-1] += is_wrong
            if is_wrong or (margin and scores[label] - scores[rival] <= margin):
                for at, value in enumerate(x if settings.bias == "learn" else x[:-1]):
                    weights[label][at] += rate * value
                    weights[rival][at] -= rate * value
            trail.append([[float(w) for w in row] for row in weights])
    return mistakes, trail
