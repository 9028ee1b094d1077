"""Cost against quality as SVG, from the lines that `benchmarks.simulation` prints.

python -m benchmarks.cost_chart RESULTS.jsonl > docs/images/cost-quality.svg
"""

import json
import sys
from pathlib import Path

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 680, 340, 56, 24, 20, 50
MOST_ANSWERS, LOWEST, HIGHEST = 30_000, 86, 100
BLUE, ORANGE, GREY = "#1f5fbf", "#b5480b", "#545f70"


def place(answers: float, f1: float) -> tuple[float, float]:
    x = LEFT + (WIDTH - LEFT - RIGHT) * answers / MOST_ANSWERS
    y = TOP + (HEIGHT - TOP - BOTTOM) * (HIGHEST - f1) / (HIGHEST - LOWEST)
    return round(x, 1), round(y, 1)


def text(x: float, y: float, words: str, anchor: str = "middle", colour: str = GREY) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}">{words}</text>'


def axes() -> list[str]:
    parts = []
    for f1 in range(LOWEST, HIGHEST + 1, 2):
        (x, y), (end, _) = place(0, f1), place(MOST_ANSWERS, f1)
        parts += [f'<path d="M{x} {y}H{end}" stroke="#e3e7ec"/>', text(x - 8, y + 4, f1, "end")]
    for answers in range(0, MOST_ANSWERS + 1, 5000):
        x, y = place(answers, LOWEST)
        parts.append(text(x, y + 18, f"{answers:,}"))
    upright = f'<g transform="rotate(-90)">{text(-150, 16, "Labelled F1")}</g>'
    return [*parts, upright, text(360, HEIGHT - 10, "Paid answers for 50 articles (simulated)")]


def point(answers: float, f1: float, name: str, colour: str) -> str:
    x, y = place(answers, f1)
    beside = (x - 10, y + 4, name, "end") if x > WIDTH * 0.8 else (x + 10, y + 14, name, "start")
    return f'<circle cx="{x}" cy="{y}" r="5" fill="{colour}"/>{text(*beside, colour)}'


def main() -> None:
    rows = {
        row["setting"]: row for row in map(json.loads, Path(sys.argv[1]).read_text().splitlines())
    }
    names = {name: name.replace(",target=", ", target ") for name in rows if "target=" in name}
    names["thrifty"] = "thrifty, default"
    dial = sorted((rows[key]["paid_answers"], rows[key]["labelled"], names[key]) for key in names)
    line = " ".join("{},{}".format(*place(answers, f1)) for answers, f1, _ in dial)
    print(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" '
        'font-family="sans-serif" font-size="13"><rect width="100%" height="100%" fill="#fff"/>',
        *axes(),
        f'<polyline points="{line}" fill="none" stroke="{BLUE}"/>',
        *(point(*one, BLUE) for one in dial),
        point(rows["paper"]["paid_answers"], rows["paper"]["labelled"], "paper", ORANGE),
        point(0, rows["thrifty"]["parser_alone"]["labelled"], "parser alone", GREY),
        "</svg>",
        sep="\n",
    )


if __name__ == "__main__":
    main()
