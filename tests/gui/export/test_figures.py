import os
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from pypdf import PdfReader
from PySide6.QtGui import QImage

from bnexplorer.gui.canvas import GraphViews, View
from bnexplorer.gui.export import (
    ExportError,
    export_view,
    figure_image,
    make_figure,
    save_figure,
    save_widget,
)
from bnexplorer.model import Evidence, ImpossibleEvidence, Network, Node, UnknownName

pytestmark = pytest.mark.usefixtures("qapp")

ODD = '<b>&"é_%'
NETWORK = Network(
    [
        Node("rain", ["yes", "no"], [], [0.2, 0.8]),
        Node("wet", ["yes", "no", "never"], ["rain"], [[0.9, 0.1, 0], [0.1, 0.9, 0]]),
        Node(ODD, ["yes", "no"], ["rain"], [[0.5, 0.5], [0.5, 0.5]]),
    ]
)
WET = Evidence({"wet": "yes"})
RAIN_GIVEN_WET = f"{100 * 0.2 * 0.9 / (0.2 * 0.9 + 0.8 * 0.1):.1f}"


def svg_texts(path):
    root = ElementTree.parse(path).getroot()
    assert root.find(".//{*}image") is None
    return [text.text for text in root.findall(".//{*}text")]


def test_svg_is_vectors_with_names_and_numbers_as_text(tmp_path):
    export_view(NETWORK, WET, ["rain"], "dag", tmp_path / "a.svg", caption="1 < 2")
    texts = svg_texts(tmp_path / "a.svg")
    assert {"rain", ODD, RAIN_GIVEN_WET, "Barren", "1 < 2"} <= set(texts)
    assert "m-separated" not in texts


def test_pdf_is_one_page_of_vectors_and_text(tmp_path):
    export_view(NETWORK, WET, ["rain"], "moral", tmp_path / "a.PDF")
    [page] = PdfReader(tmp_path / "a.PDF").pages
    assert {ODD, RAIN_GIVEN_WET} <= set(page.extract_text().split())
    assert not page.images


def test_cliques_show_their_sizes_and_separator(tmp_path):
    export_view(NETWORK, WET, [], "cliques", tmp_path / "a.svg", legend=False)
    texts = svg_texts(tmp_path / "a.svg")
    assert {"6 cells", "4 cells"} <= set(texts)
    assert texts.count("rain") == 3


@pytest.mark.parametrize("view", View)
def test_nothing_touches_the_edge_and_no_selection_leaks(view):
    figure = make_figure(NETWORK, WET, ["rain"], view)
    image = figure_image(figure, transparent=True, caption="A long caption. " * 30)
    alpha = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1) >> 24
    assert alpha.sum() == alpha[8:-8, 8:-8].sum() > 0
    selected = replace(figure, display=replace(figure.display, selection=frozenset(["wet"])))
    assert figure_image(selected) == figure_image(figure)


def test_a_refusal_names_its_cause_and_keeps_the_old_file(tmp_path):
    path = tmp_path / "a.png"
    path.write_bytes(b"old")
    figure = make_figure(NETWORK, WET, [], "dag")
    with pytest.raises(ExportError, match="would fit"):
        save_figure(figure, path, scale=500)
    with pytest.raises(ExportError, match=r"\.svg"):
        save_figure(figure, tmp_path / "a.gif")
    with pytest.raises(UnknownName, match="cliques"):
        export_view(NETWORK, WET, [], "clique", path)
    for view in View:
        with pytest.raises(ImpossibleEvidence):
            export_view(NETWORK, Evidence({"wet": "never"}), [], view, path)
    assert path.read_bytes() == b"old"


def test_a_widget_is_saved_with_its_graph_as_vectors(qtbot, tmp_path):
    figure, views = make_figure(NETWORK, WET, [], "dag"), GraphViews()
    qtbot.addWidget(views)
    views.resize(600, 400)
    views.show()
    views.set_network(NETWORK, figure.layout)
    views.set_display(figure.display)
    for name in "a.svg", "a.pdf", "a.png":
        save_widget(views, tmp_path / name)
    assert f">{RAIN_GIVEN_WET}<" in (tmp_path / "a.svg").read_text("utf-8")
    assert RAIN_GIVEN_WET in PdfReader(tmp_path / "a.pdf").pages[0].extract_text()
    assert QImage(tmp_path / "a.png").size() == views.size() * 2


def test_no_display_is_needed(tmp_path):
    script = (
        "from bnexplorer.model import *; from bnexplorer.gui.export import export_view;"
        "export_view(Network([Node('a', 'xy', [], [.5, .5])]), Evidence(), [], 'dag', 'a.svg')"
    )
    hidden = {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}
    env = {name: value for name, value in os.environ.items() if name not in hidden}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=env, check=True)
    assert "50.0" in svg_texts(tmp_path / "a.svg")
