import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF

from bnexplorer.graphs.layout import Layout
from bnexplorer.gui.canvas import Display, GraphViews, View
from bnexplorer.model import Network, Node

COLUMNS = 110


def two_ranks(qtbot, parents):
    """Far apart, so that the middle of the picture holds nothing but arcs."""
    nodes = [Node(f"a{v}", "01", [], [0.5, 0.5]) for v in range(COLUMNS)]
    for v in range(COLUMNS):
        above = [f"a{(v + 13 * step) % COLUMNS}" for step in range(parents)]
        nodes.append(Node(f"b{v}", "01", above, np.full((2**parents, 2), 0.5)))
    places = {n.name: (150.0 * int(n.name[1:]), 9000.0 * bool(n.parents)) for n in nodes}
    views = GraphViews()
    qtbot.addWidget(views)
    views.resize(700, 560)
    views.show()
    views.set_network(Network(nodes), Layout(places))
    qtbot.waitExposed(views)
    return views, views.panes[View.DAG]


def darkest_arc(pane):
    image, y = pane.grab().toImage(), pane.height() // 2
    return min(image.pixelColor(x, y).lightness() for x in range(image.width()))


def test_arcs_pale_as_they_crowd(qtbot):
    few, many, most = (darkest_arc(two_ranks(qtbot, parents)[1]) for parents in (2, 3, 8))
    assert few < many < most < 240


@pytest.mark.parametrize("how", ["selected", "pointed at"])
def test_one_nodes_arcs_stand_out_of_a_crowd(qtbot, how):
    views, pane = two_ranks(qtbot, 8)
    calm, [box] = darkest_arc(pane), pane.scene.boxes_of(["b50"])
    if how == "selected":
        views.set_display(Display(selection=frozenset(["b50"])))
    else:
        qtbot.mouseMove(pane, pane.to_widget().map(QPointF(*pane.scene.centre(box))).toPoint())
    assert darkest_arc(pane) < calm - 80
    views.set_display(Display())
    qtbot.mouseMove(pane, QPoint(2, 2))
    assert darkest_arc(pane) == calm
