"""A figure as a TikZ picture, whose text is set by LaTeX in the fonts of the document."""

import unicodedata
from collections.abc import Iterator, Mapping

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainterPath

from bnexplorer.formats.sheets import latex_text
from bnexplorer.gui.canvas.painter import font, text_width
from bnexplorer.gui.export.devices import DPI, Drawing, ExportError
from bnexplorer.gui.export.fonts import latex_family
from bnexplorer.gui.export.marks import MarkStyle, ShapeMark, TextMark, marks_of, segments

MOST_POINTS = 130_000
"""pdfLaTeX holds a whole picture in its memory, which is full soon after this."""
_UNIT = 72 / DPI
"""Of a drawing, in points."""
_LONGEST_SIDE = 16_000
"""In units. TeX's numbers end at 16,383."""
_BASE_SIZE = 10
_ACCENTS = set("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327")
_OTHER_LETTERS = set("ßæÆøØœŒłŁ–—‘’“”")

_OPENING = r"""% Compile this file as it is, or \input it in a document that has \usepackage{tikz}.
\ifdefined\tikzpicture\def\bnxend{}\else
  \documentclass{article}
  \usepackage[papersize={WIDTHbp,HEIGHTbp},margin=0pt]{geometry}
  \usepackage{tikz}
  \def\bnxend{\end{document}}
  \begin{document}\pagestyle{empty}\noindent
\fi%
\begin{tikzpicture}[x=UNITbp, y=-UNITbp, line join=round,
    box/.style={inner sep=0pt, outer sep=0pt},
    t/.style={box, anchor=base west, font=FAMILY\fontsize{10}{12}\selectfont}]
% \fit{width}{text} keeps a text to the room that it was given, in any font.
\def\fit#1#2{\sbox0{#2}\ifdim1.12\wd0>#1\resizebox{#1}{\height}{#2}\else\makebox[#1]{#2}\fi}
"""


def encode_tikz(drawing: Drawing, family: str, boxes: Mapping[str, QRectF]) -> bytes:
    """`boxes` become empty TikZ nodes of those names, for the author's own arrows and notes."""
    width, height = drawing.size.width(), drawing.size.height()
    shrink = min(1, _LONGEST_SIDE / max(width, height))
    marks = [_settable(mark) for mark in marks_of(drawing, shrink)]
    points = sum(20 if isinstance(mark, TextMark) else 5 + len(mark.points) for mark in marks)
    if points > MOST_POINTS:
        raise ExportError(
            "This figure has too many marks for pdfLaTeX's memory. Leave out the probabilities, "
            "show a smaller part, or save it as PDF."
        )
    colours: dict[str, str] = {}
    body = [
        _text(mark, colours) if isinstance(mark, TextMark) else _shape(mark, colours)
        for mark in marks
    ]
    opening = _OPENING
    for key, value in (
        ("WIDTH", f"{width * shrink * _UNIT + 0.1:.1f}"),
        ("HEIGHT", f"{height * shrink * _UNIT + 0.1:.1f}"),
        ("UNIT", f"{_UNIT:g}"),
        ("FAMILY", latex_family(family)),
    ):
        opening = opening.replace(key, value)
    lines = [
        *(
            rf"\definecolor{{{name}}}{{HTML}}{{{code[1:].upper()}}}"
            for code, name in colours.items()
        ),
        rf"\useasboundingbox (0,0) rectangle {_point(shrink * complex(width, height))};",
        *_named_nodes(boxes, shrink),
        *body,
        r"\end{tikzpicture}\bnxend",
    ]
    return (opening + "\n".join(lines) + "\n").encode()


def _named_nodes(boxes: Mapping[str, QRectF], shrink: float) -> Iterator[str]:
    for name, box in boxes.items():
        plain = "".join(c if c.isascii() and (c.isalnum() or c in "_ ") else "_" for c in name)
        size = box.size() * shrink * _UNIT
        yield (
            rf"\node[box, minimum width={size.width():.1f}bp, "
            f"minimum height={size.height():.1f}bp] ({plain}) "
            f"at {_point(shrink * complex(box.center().x(), box.center().y()))} {{}};"
        )


def _shape(shape: ShapeMark, colours: dict[str, str]) -> str:
    look, options = shape.style, []
    if look.fill:
        options.append(f"fill={_colour(look.fill, colours)}")
    if look.stroke:
        options += f"draw={_colour(look.stroke, colours)}", f"line width={look.width * _UNIT:.2f}bp"
        options += ["line cap=round"] * (look.cap == "round")
    if look.dashes:
        lengths = (f"{('on', 'off')[at % 2]} {x * _UNIT:.2f}bp" for at, x in enumerate(look.dashes))
        options.append(f"dash pattern={' '.join(lengths)}")
    options += [f"opacity={look.opacity:g}"] * (look.opacity < 1)
    templates = {"M": "{}", "L": "-- {}", "C": ".. controls {} and {} .. {}", "Z": "-- cycle"}
    steps = [
        templates[command].format(*map(_point, points))
        for command, points in segments(shape.commands, shape.points)
    ]
    lines = (" ".join(steps[first : first + 12]) for first in range(0, len(steps), 12))
    return f"\\path[{', '.join(options)}] " + "\n  ".join(lines) + ";"


def _text(text: TextMark, colours: dict[str, str]) -> str:
    scale = text.font_size * text.zoom * _UNIT / _BASE_SIZE
    room = text_width(text.text, text.font_size, text.bold) / text.font_size * _BASE_SIZE
    words = rf"\textbf{{{latex_text(text.text)}}}" if text.bold else latex_text(text.text)
    options = f"t, text={_colour(text.colour, colours)}, scale={scale:.3f}"
    options += f", opacity={text.opacity:g}" * (text.opacity < 1)
    fitted = rf"\fit{{{max(room * abs(text.stretch), 0.1):.1f}pt}}{{{words}}}"
    return rf"\node[{options}] at {_point(text.start)} {{{fitted}}};"


def _settable(mark: ShapeMark | TextMark) -> ShapeMark | TextMark:
    """A text with a letter that pdfLaTeX lacks, as in Chinese or Russian, becomes its outline."""
    if isinstance(mark, ShapeMark) or all(map(_latex_has, latex_text(mark.text))):
        return mark
    path = QPainterPath()
    path.addText(0, 0, font(mark.font_size, mark.bold), mark.text)
    shape = ShapeMark(MarkStyle(mark.colour, "", 0, (), "", mark.opacity), [], [])
    for element in map(path.elementAt, range(path.elementCount())):
        point = mark.start + mark.zoom * complex(element.x * abs(mark.stretch), element.y)
        shape.points.append(point)
        if element.type != QPainterPath.ElementType.CurveToDataElement:
            shape.commands.append("M" if element.isMoveTo() else "L" if element.isLineTo() else "C")
    return shape


def _latex_has(letter: str) -> bool:
    """Whether LaTeX can set it with no package, in its original font encoding."""
    parts = unicodedata.normalize("NFD", letter)
    accented = parts[0].isascii() and letter < "\u0180" and _ACCENTS.issuperset(parts[1:])
    return accented or letter in _OTHER_LETTERS


def _colour(code: str, colours: dict[str, str]) -> str:
    return colours.setdefault(code, f"bnx{len(colours) + 1}")


def _point(point: complex) -> str:
    return f"({round(point.real, 2) + 0:g},{round(point.imag, 2) + 0:g})"
