"""A step's words as rich text, for the player and for its pages."""

from collections.abc import Sequence
from html import escape

from PySide6.QtGui import QFont, QFontInfo, QTextDocument

from bnexplorer.gui.theme import Theme
from bnexplorer.teaching.frames import Caption

_LEAST_PIXELS = 11


def caption_html(captions: Sequence[Caption], theme: Theme) -> str:
    """A column for each caption: its heading and sentence, over its formula."""
    cells = (
        f'<td width="{100 // len(captions)}%" style="padding-right: 12px">'
        f'<b style="color: {theme.accent}">{escape(heading)}.</b>&nbsp; {escape(sentence)}'
        f'<p style="margin-top: 5px">{formula.replace("Σ<sub>", "<big>Σ</big><sub>")}</p></td>'
        for heading, sentence, formula in captions
    )
    return f'<table width="100%" style="color: {theme.text}"><tr>{"".join(cells)}</tr></table>'


def fit_type(document: QTextDocument, font: QFont, height: float) -> None:
    """Set the document in `font`, or in as much smaller a size as keeps it within the height."""
    font = QFont(font)
    for pixels in range(max(QFontInfo(font).pixelSize(), _LEAST_PIXELS), _LEAST_PIXELS - 1, -1):
        font.setPixelSize(pixels)
        document.setDefaultFont(font)
        if document.size().height() <= height:
            break
