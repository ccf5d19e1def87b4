import numpy as np
from PySide6.QtCore import QRectF

from bnexplorer.gui.canvas.edges import crossing


def test_a_line_crosses_an_area_when_it_has_corners_on_both_sides():
    lines = np.random.default_rng(0).uniform(-100, 100, (500, 4))
    corners = [(10, -5), (50, -5), (10, 15), (50, 15)]
    expected = [
        len({(x1 - x0) * (y - y0) > (y1 - y0) * (x - x0) for x, y in corners}) == 2
        for x0, y0, x1, y1 in lines
    ]
    assert 50 < sum(expected) < 450
    assert crossing(lines, QRectF(10, -5, 40, 20)).tolist() == expected
