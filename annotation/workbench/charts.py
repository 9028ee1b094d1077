"""Where the marks of a chart go, in percent of its plot, so that its text keeps its size."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

Point = tuple[float, float]


@dataclass
class LineChart:
    lines: dict[str, list[Point]]
    ticks: list[tuple[int, float]]
    """A value, and its height."""


def line_chart(series: Mapping[str, list[float | None]]) -> LineChart | None:
    """For percentages, at even steps. None if there is nothing to draw."""
    values = [value for line in series.values() for value in line if value is not None]
    if not values:
        return None
    step = 5 if min(values) >= 75 else 10 if min(values) >= 50 else 20
    low = min(90, step * math.floor(min(values) / step))

    def height(value: float) -> float:
        return round(4 + 92 * (100 - value) / (100 - low), 2)

    lines = {
        name: [
            (round(100 * (place + 0.5) / len(line), 2), height(value))
            for place, value in enumerate(line)
            if value is not None
        ]
        for name, line in series.items()
    }
    return LineChart(lines, [(tick, height(tick)) for tick in range(low, 101, step)])
