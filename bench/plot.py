"""Lines with error bars, in SVG."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

WIDTH, HEIGHT = 460, 360
LEFT, RIGHT, TOP, BOTTOM = 60, 440, 60, 310
COLOURS = ("#d55e00", "#009e73", "#0072b2", "#cc79a7")


@dataclass(frozen=True)
class Estimate:
    mean: float
    margin: float


@dataclass(frozen=True)
class Panel:
    title: str
    series: Mapping[str, Mapping[int, Estimate]]


def text(x: float, y: float, words: str, attributes: str = 'text-anchor="middle"') -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{words}</text>'


def ticks(low: float, high: float) -> list[float]:
    """Round numbers, of which the first and the last enclose the range."""
    power = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = next(power * size for size in (1, 2, 5, 10) if (high - low) / (power * size) <= 6)
    return [i * step for i in range(math.floor(low / step), math.ceil(high / step) + 1)]


def draw_panel(panel: Panel, positions: Sequence[int], across: str, up: str) -> Iterator[str]:
    """Positions are on a logarithmic axis."""
    points = [point for line in panel.series.values() for point in line.values()]
    levels = ticks(min(p.mean - p.margin for p in points), max(p.mean + p.margin for p in points))

    def x_of(at: int) -> float:
        return LEFT + 15 + (RIGHT - LEFT - 30) * math.log(at, positions[-1])

    def y(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (value - levels[0]) / (levels[-1] - levels[0]), 1)

    yield text(LEFT, 20, panel.title, 'font-size="14" font-weight="bold"')
    yield text((LEFT + RIGHT) / 2, BOTTOM + 38, across)
    yield text(-(TOP + BOTTOM) / 2, 16, up, 'text-anchor="middle" transform="rotate(-90)"')
    for level in levels:
        yield f'<path d="M{LEFT} {y(level)}H{RIGHT}" stroke="#d8dee4"/>'
        yield text(LEFT - 6, y(level) + 4, f"{level:g}", 'text-anchor="end"')
    yield from (text(x_of(at), BOTTOM + 18, str(at)) for at in positions)
    for number, (name, line) in enumerate(panel.series.items()):
        colour = COLOURS[number % len(COLOURS)]
        placed = [(x_of(at), point) for at, point in line.items()]
        path = "M" + " ".join(f"{x:.1f} {y(p.mean)}" for x, p in placed)
        for x, p in placed:
            path += f"M{x - 3:.1f} {y(p.mean - p.margin)}h6h-3V{y(p.mean + p.margin)}h-3h6"
        yield f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="1.5"/>'
        yield text(LEFT + number * (RIGHT - LEFT) / len(panel.series), 42, name, f'fill="{colour}"')


def draw(panels: Sequence[Panel], positions: Sequence[int], across: str, up: str) -> str:
    size = f'width="{WIDTH * len(panels)}" height="{HEIGHT}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">',
        f'<rect {size} fill="white"/>',
    ]
    for number, panel in enumerate(panels):
        lines.append(f'<g transform="translate({number * WIDTH})">')
        lines += [*draw_panel(panel, positions, across, up), "</g>"]
    return "\n".join([*lines, "</svg>\n"])
