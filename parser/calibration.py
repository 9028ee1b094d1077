"""Turning scores into probabilities that are right as often as they say."""

from dataclasses import dataclass, field

import numpy as np

Curve = tuple[float, float]
"""Slope and intercept on the log odds (Platt scaling)."""
UNCHANGED: Curve = (1.0, 0.0)
PRIOR_WEIGHT = 2.0
"""Holds a fit near "unchanged" when there are only a few examples."""
BINS = 10


@dataclass
class Calibration:
    """Temperatures soften whole distributions. Curves then correct the chosen answer's
    probability, for the errors that no distribution sees, such as a parent that was never found."""

    temperatures: dict[str, float] = field(default_factory=dict)
    curves: dict[str, Curve] = field(default_factory=dict)

    def distribution(self, name: str, scores: np.ndarray) -> np.ndarray:
        return softmax(scores / self.temperatures.get(name, 1.0))

    def confidence(self, name: str, chance: float) -> float:
        slope, intercept = self.curves.get(name, UNCHANGED)
        return round(float(_sigmoid(slope * _log_odds(np.float64(chance)) + intercept)), 4)


def softmax(scores: np.ndarray) -> np.ndarray:
    weights = np.exp(scores.astype(np.float64) - scores.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


def fit_temperature(batches: list[tuple[np.ndarray, np.ndarray]]) -> float:
    """The likeliest temperature for batches of scores [items, options] and right options."""

    def cost(temperature: float) -> float:
        right = (softmax(s / temperature)[np.arange(len(s)), truth] for s, truth in batches)
        surprise = sum(-np.log(chances + 1e-12).sum() for chances in right)
        return surprise + PRIOR_WEIGHT * np.log(temperature) ** 2

    return round(float(min(2 ** np.linspace(-1, 2.5, 57), key=cost)), 4)


def fit_curve(outcomes: list[tuple[float, bool]]) -> Curve:
    """Logistic regression by iterated least squares, with steps that cannot overshoot."""
    chances, right = np.array(outcomes, dtype=float).reshape(-1, 2).T
    inputs = np.column_stack([_log_odds(chances), np.ones(len(chances))])
    step = np.linalg.inv(inputs.T @ inputs / 4 + PRIOR_WEIGHT * np.eye(2))
    curve = np.array(UNCHANGED)
    for _ in range(500):
        errors = _sigmoid(inputs @ curve) - right
        curve -= step @ (inputs.T @ errors + PRIOR_WEIGHT * (curve - UNCHANGED))
    return round(float(curve[0]), 4), round(float(curve[1]), 4)


def calibration_error(outcomes: list[tuple[float, bool]]) -> float:
    """The expected calibration error over ten bins of equal width."""
    chances, right = np.array(outcomes, dtype=float).reshape(-1, 2).T
    bins = np.minimum((chances * BINS).astype(int), BINS - 1)
    return float(np.abs(np.bincount(bins, chances - right)).sum() / max(len(chances), 1))


def _log_odds(chances: np.ndarray | np.float64) -> np.ndarray:
    chances = np.clip(chances, 1e-4, 1 - 1e-4)
    return np.log(chances / (1 - chances))


def _sigmoid(values: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(values / 2)) / 2
