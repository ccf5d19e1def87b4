"""SVG for a web page, a tenth the size of Qt's: styles are classes, and like shapes are shared."""

from collections import Counter
from functools import lru_cache
from html import escape

import numpy as np

from bnexplorer.gui.export.devices import Drawing
from bnexplorer.gui.export.marks import MarkStyle, ShapeMark, TextMark, marks_of, segments


def compact_svg(drawing: Drawing, prefix: str) -> str:
    """An `svg` element. Its ids and classes start with `prefix`, to be unique in the page."""
    marks = marks_of(drawing)
    outlines = {id(mark): _outline(mark) for mark in marks if isinstance(mark, ShapeMark)}
    repeated = [outline for outline, count in Counter(outlines.values()).items() if count > 1]
    ids = {outline: f"{prefix}{number}" for number, outline in enumerate(repeated)}
    classes: dict[str, str] = {}
    elements = []
    for mark in marks:
        style = _text_style(mark) if isinstance(mark, TextMark) else _shape_style(mark.style)
        name = classes.setdefault(style, f"{prefix}{len(classes)}")
        if isinstance(mark, TextMark):
            elements.append(f'<text class="{name}" {_place(mark)}>{escape(mark.text)}</text>')
            continue
        start, outline = mark.points[0], outlines[id(mark)]
        if outline in ids:
            elements.append(f'<use class="{name}" href="#{ids[outline]}" {_at(start)}/>')
        else:
            elements.append(f'<path class="{name}" d="M{_pair(start)}{outline}"/>')
    rules = "".join(f".{name}{{{style}}}" for style, name in classes.items())
    shapes = "".join(f'<path id="{name}" d="M0 0{outline}"/>' for outline, name in ids.items())
    return (
        f'<svg viewBox="0 0 {drawing.size.width()} {drawing.size.height()}" role="img" '
        f'aria-label="{escape(drawing.title)}" stroke-linejoin="round">'
        f"<style>{rules}</style><defs>{shapes}</defs>{''.join(elements)}</svg>"
    )


def _outline(shape: ShapeMark) -> str:
    """Its path after the first point, in relative steps, so that like shapes read alike."""
    tenths = (np.array(shape.points) - shape.points[0]).view(float) * 10
    return _steps("".join(shape.commands[1:]), (np.rint(tenths[2:]) + 0.0).tobytes())


@lru_cache(maxsize=1024)
def _steps(commands: str, tenths: bytes) -> str:
    here, opened, steps = 0j, 0j, []
    for command, points in segments(commands, np.frombuffer(tenths, complex).tolist()):
        steps.append(command.lower() + " ".join([_pair((z - here) / 10) for z in points]))
        here = points[-1] if points else opened
        opened = here if command == "M" else opened
    return "".join(steps).replace(" -", "-")


@lru_cache(maxsize=256)
def _shape_style(look: MarkStyle) -> str:
    style = f"fill:{look.fill or 'none'};opacity:{look.opacity:g}"
    if look.stroke:
        style += f";stroke:{look.stroke};stroke-width:{look.width:g};stroke-linecap:{look.cap}"
    return style + f";stroke-dasharray:{','.join(map(str, look.dashes))}" * bool(look.dashes)


def _text_style(text: TextMark) -> str:
    style = (
        f"fill:{text.colour};opacity:{text.opacity:g};font-size:{text.font_size * text.zoom:.3g}px"
    )
    return style + ";font-weight:bold" * text.bold


def _place(text: TextMark) -> str:
    if abs(text.stretch - 1) < 0.005:
        return _at(text.start)
    along, down = text.stretch, 1j * text.stretch / abs(text.stretch)
    axes = " ".join(f"{x + 0:.2g}" for x in (along.real, along.imag, down.real, down.imag))
    return f'transform="matrix({axes} {_pair(text.start)})"'


def _at(point: complex) -> str:
    return 'x="{}" y="{}"'.format(*_pair(point).split())


def _pair(point: complex) -> str:
    return f"{point.real:z.1f} {point.imag:z.1f}".replace(".0", "")
