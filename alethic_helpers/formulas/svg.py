"""A sketch as SVG, with each label where it is clearest of the lines and of the other labels."""

from __future__ import annotations

from cmath import exp, pi
from collections.abc import Iterator
from html import escape

from alethic_helpers.formulas.sketches import Sketch, distance

_WIDTH, _HEIGHT, _MARGIN = 340, 280, 30
_REACHES = (14, 19)  # of a label's middle from its point
_CORNER = 8


def scaled(sketch: Sketch) -> tuple[Sketch, complex]:
    low, high = sketch.box
    scale = 1 / (max((high - low).real / _WIDTH, (high - low).imag / _HEIGHT) or 1)
    size = complex(_WIDTH + 2 * _MARGIN, (high - low).imag * scale + 2 * _MARGIN)

    def at(point: complex) -> complex:
        return ((point - (low + high) / 2) * scale).conjugate() + size / 2

    return Sketch(
        {name: at(one) for name, one in sketch.points.items()},
        [(at(start), at(end), is_hidden) for start, end, is_hidden in sketch.segments],
        [(at(centre), radius * scale) for centre, radius in sketch.circles],
        [(at(a), at(b), at(c)) for a, b, c in sketch.right_angles],
    ), size


def label_places(sketch: Sketch) -> dict[str, complex]:
    places: dict[str, complex] = {}
    middle = sum(sketch.points.values()) / len(sketch.points)

    def room(name: str, place: complex) -> float:
        gaps = [distance(place, start, end) for start, end, _ in sketch.segments]
        gaps += [abs(abs(place - centre) - radius) for centre, radius in sketch.circles]
        gaps += [abs(place - one) - 8 for other, one in places.items() if other != name]
        gaps += [abs(place - one) - 6 for other, one in sketch.points.items() if other != name]
        gaps += [
            abs(place - b - _unit(a - b) * _CORNER - _unit(c - b) * _CORNER)
            for a, b, c in sketch.right_angles
        ]
        return min([11, *gaps]) - 0.3 * abs(place - sketch.points[name]) + 0.05 * abs(place - middle)

    for name in [*sketch.points] * 2:
        around = (
            sketch.points[name] + reach * exp(2j * pi * at / 32) for reach in _REACHES for at in range(32)
        )
        places[name] = max(around, key=lambda place: room(name, place))
    return places


def _unit(step: complex) -> complex:
    return step / abs(step) if step else 0


def _path(*points: complex) -> str:
    return "M" + "L".join(f"{one.real:.1f} {one.imag:.1f}" for one in points)


def _strokes(sketch: Sketch) -> Iterator[str]:
    """A segment that lies within a longer one would fill the gaps of its dashes."""
    drawn: list[tuple[complex, complex]] = []
    for start, end, is_hidden in sorted(sketch.segments, key=lambda one: (one[2], -abs(one[0] - one[1]))):
        if not any(distance(start, *one) + distance(end, *one) < 0.2 for one in drawn):
            drawn.append((start, end))
            yield (
                f'<path d="{_path(start, end)}"'
                + ' stroke-dasharray="5 4" stroke-width="1.1"' * is_hidden
                + "/>"
            )
    for centre, radius in sketch.circles:
        yield f'<circle cx="{centre.real:.1f}" cy="{centre.imag:.1f}" r="{radius:.1f}"/>'
    for a, b, c in sketch.right_angles:
        first, second = _unit(a - b) * _CORNER, _unit(c - b) * _CORNER
        yield f'<path d="{_path(b + first, b + first + second, b + second)}" stroke-width="0.9"/>'


def _label(name: str, place: complex) -> str:
    stem, _, index = name.replace("'", "′").partition("_")
    lower = f'<tspan dy="4" font-size="11" font-style="normal">{escape(index)}</tspan>' * bool(index)
    return f'<text x="{place.real:.1f}" y="{place.imag + 5.5:.1f}">{escape(stem)}{lower}</text>'


def svg_of(sketch: Sketch) -> str:
    sketch, size = scaled(sketch)
    dots = (f'<circle cx="{one.real:.1f}" cy="{one.imag:.1f}" r="2.2"/>' for one in sketch.points.values())
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size.real:.0f} {size.imag:.0f}">'
        f'<g fill="none" stroke="#111" stroke-width="1.4" stroke-linecap="round">{"".join(_strokes(sketch))}</g>'
        '<g fill="#111" font-family="Libertinus Serif, Times New Roman, serif" '
        'font-style="italic" font-size="17" text-anchor="middle">'
        f"{''.join(dots)}{''.join(_label(*one) for one in label_places(sketch).items())}</g></svg>"
    )
