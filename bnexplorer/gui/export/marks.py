"""A drawing as a plain list of shapes and texts, from which TikZ and compact SVG are written.

Qt has no way to list what was painted, except to write it as SVG; so that is read back.
"""

import io
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple
from xml.etree import ElementTree

from bnexplorer.gui.export.devices import Drawing, encode
from bnexplorer.model.progress import checkpoint

_POINTS_TAKEN = {"M": 1, "L": 1, "C": 3, "Z": 0}
_ONLY_COMMANDS = str.maketrans("", "", "0123456789.,+-e \n")
_ONLY_NUMBERS = str.maketrans("MLCZ,", "     ")
_UNIT_CIRCLE = [1, *(z * 1j**turn for turn in range(4) for z in (1 + 0.5523j, 0.5523 + 1j, 1j))]
"""As a start and four Bézier curves."""


class MarkStyle(NamedTuple):
    """How a shape is filled and stroked. Colours are like "#1c2330", or "" for none."""

    fill: str
    stroke: str
    width: float
    dashes: tuple[float, ...]
    cap: str
    opacity: float


class ShapeMark(NamedTuple):
    style: MarkStyle
    commands: list[str]
    """SVG's M, L, C and Z."""
    points: list[complex]
    """Those of each command in turn, as x + iy."""


class TextMark(NamedTuple):
    text: str
    start: complex
    """The left end of its baseline."""
    colour: str
    opacity: float
    font_size: int
    bold: bool
    zoom: float
    stretch: complex
    """The direction of its baseline. Its length is under 1 if the text is condensed."""


def segments(
    commands: Iterable[str], points: Iterable[complex]
) -> Iterator[tuple[str, list[complex]]]:
    """Each of a shape's commands with its own points."""
    left = iter(points)
    return ((command, list(islice(left, _POINTS_TAKEN[command]))) for command in commands)


def marks_of(drawing: Drawing, scale: float = 1) -> list[ShapeMark | TextMark]:
    """A drawing's shapes and texts in the order of painting, in its units times `scale`."""
    marks: list[ShapeMark | TextMark] = []
    for _, element in ElementTree.iterparse(io.BytesIO(encode(drawing, ".svg"))):
        if "transform" in element.attrib:
            checkpoint()
            marks += _read_group(element, scale)
            element.clear()
    return marks


def _read_group(group: ElementTree.Element, scale: float) -> list[ShapeMark | TextMark]:
    a, b, c, d, e, f = [scale * number for number in _numbers(group.attrib["transform"][7:-1])]
    across, down, origin = complex(a, b), complex(c, d), complex(e, f)
    zoom, opacity = abs(down), float(group.get("opacity", 1))
    marks: list[ShapeMark | TextMark] = []
    previous = ""
    for element in group:
        tag, given = element.tag.rpartition("}")[2], group.attrib | element.attrib
        commands, numbers = _path(tag, given)
        pairs = zip(numbers[::2], numbers[1::2], strict=True)
        points = [x * across + y * down + origin for x, y in pairs]
        if tag == "text":
            font = round(float(given["font-size"])), int(given["font-weight"]) > 500
            look = given["fill"], opacity, *font, zoom, across / zoom
            marks.append(TextMark(element.text or "", points[0], *look))
        elif tag == previous in ("polyline", "rect") and isinstance(last := marks[-1], ShapeMark):
            last.commands.extend(commands)  # Hatching and stipple are one mark each.
            last.points.extend(points)
        elif points:
            marks.append(ShapeMark(_mark_style(given, zoom, opacity), list(commands), points))
        previous = tag if points else ""
    return marks


def _mark_style(given: Mapping[str, str], zoom: float, opacity: float) -> MarkStyle:
    fill, stroke = (given.get(part, "none").replace("none", "") for part in ("fill", "stroke"))
    opacity *= float(given.get("fill-opacity" if fill else "stroke-opacity", 1))
    if not stroke:
        return MarkStyle(fill, "", 0, (), "", opacity)
    dashes = tuple(
        round(zoom * length, 2)
        for length in _numbers(given.get("stroke-dasharray", "").replace("none", ""))
    )
    width = round(zoom * float(given.get("stroke-width", 1)), 2)
    return MarkStyle(fill, stroke, width, dashes, given.get("stroke-linecap", "butt"), opacity)


def _path(tag: str, given: Mapping[str, str]) -> tuple[str, list[float]]:
    """An element's commands, and the x and y of each of their points."""
    if tag == "path":
        return given["d"].translate(_ONLY_COMMANDS), _numbers(given["d"])
    if "points" in given:
        numbers = _numbers(given["points"])
        return "M" + "L" * (len(numbers) // 2 - 1) + "Z" * (tag == "polygon"), numbers
    if tag in ("circle", "ellipse"):
        x, y = float(given["cx"]), float(given["cy"])
        rx, ry = (float(given.get(radius) or given["r"]) for radius in ("rx", "ry"))
        return "MCCCC", [n for z in _UNIT_CIRCLE for n in (x + z.real * rx, y + z.imag * ry)]
    x, y = float(given["x"]), float(given["y"])
    if tag == "text":
        return "", [x, y]
    right, bottom = x + float(given["width"]), y + float(given["height"])
    return "MLLLZ", [x, y, right, y, right, bottom, x, bottom]


def _numbers(text: str) -> list[float]:
    return list(map(float, text.translate(_ONLY_NUMBERS).split()))
