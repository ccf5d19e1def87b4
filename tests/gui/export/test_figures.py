import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from pypdf import PdfReader
from PySide6.QtGui import QImage

from bnexplorer import save_figure
from bnexplorer.gui.canvas import GraphViews, View
from bnexplorer.gui.export import ExportError, FigureRequest, save_picture, save_widget
from bnexplorer.gui.export.devices import encode, encode_pdf, rasterise
from bnexplorer.gui.export.figures import compose
from bnexplorer.gui.theme import LIGHT
from bnexplorer.layout.arrangement import layout_network
from bnexplorer.layout.footprint import node_size
from bnexplorer.model import ImpossibleEvidence, Network, Node, UnknownName
from bnexplorer.reports.style import Colours, Part, Style, Width
from bnexplorer.workspace.documents import read_sample
from bnexplorer.workspace.state import State
from tests.gui.export.question import NETWORK, ODD, RAIN_GIVEN_WET, WET, svg_texts
from tests.layout.networks import binary, tangle

pytestmark = pytest.mark.usefixtures("qapp")

ASKED = {"evidence": {"wet": "yes"}, "targets": "rain"}
STATE = State(NETWORK, WET, "rain")


def pixels(subject, style):
    image = rasterise(compose(subject.finish(style.probabilities), style).drawing)
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1).copy()


@pytest.mark.parametrize("transparent", [False, True])
def test_a_png_holds_every_pixel_that_was_painted(transparent):
    drawing = compose(FigureRequest.of(STATE, View.DAG).finish(), Style(transparent=transparent))[0]
    painted, read = rasterise(drawing, 1.3), QImage.fromData(encode(drawing, ".png", 1.3))
    assert read.hasAlphaChannel() == transparent
    assert read.dotsPerMeterX() == painted.dotsPerMeterX()
    assert read.convertToFormat(painted.format()) == painted


def test_a_large_figure_keeps_the_windows_arrangement_and_makes_room_for_every_state():
    def node(v):
        states = list("abcdefghijkl"[: 2 + 10 * (v % 7 == 0)])
        rows = 1 if v == 0 else 2 + 10 * (v // 3 % 7 == 0)
        return Node(f"v{v}", states, [f"v{v // 3}"][:v], np.ones((rows, len(states))) / len(states))

    network = Network(map(node, range(460)))
    shown, request = layout_network(network), FigureRequest.of(State(network), View.DAG)
    figure = replace(request, figure=replace(request.figure, layout=shown)).finish()
    assert all(x == shown.positions[name][0] for name, (x, _) in figure.layout.positions.items())
    scene = figure.scene()
    assert len(scene.card(0).rows) == 12
    assert all(scene.within(rect) == [box] for box, rect in enumerate(scene.rects))


def test_the_arcs_of_a_tangle_keep_their_colour_in_a_figure(tmp_path):
    save_figure(tangle(70), tmp_path / "a.svg")
    assert f'stroke="{LIGHT.edge}"' in (tmp_path / "a.svg").read_text("utf-8")


def test_svg_is_vectors_with_names_and_numbers_as_text(tmp_path):
    save_figure(NETWORK, tmp_path / "a.svg", **ASKED, caption="1 < 2\x07")
    texts = svg_texts(tmp_path / "a.svg")
    assert {"rain", ODD, "肺炎", f"{RAIN_GIVEN_WET} %", "Barren", "1 < 2"} <= set(texts)
    assert "m-separated" not in texts


def test_pdf_is_one_page_of_vectors_and_text_at_the_chosen_width(tmp_path):
    save_figure(NETWORK, tmp_path / "a.PDF", **ASKED, view="moral", width="column")
    [page] = PdfReader(tmp_path / "a.PDF").pages
    assert {ODD, RAIN_GIVEN_WET} <= set(page.extract_text().split())
    assert not page.images
    assert page.mediabox.width / 72 * 25.4 == pytest.approx(85, abs=0.5)


def test_png_has_the_chosen_resolution(tmp_path):
    save_figure(NETWORK, tmp_path / "a.png", width="page", dpi=150)
    image = QImage(tmp_path / "a.png")
    assert image.width() == pytest.approx(170 / 25.4 * 150, abs=2)
    assert image.dotsPerMeterX() == round(150 / 0.0254)


def test_drawings_become_pages_of_their_own_sizes(tmp_path):
    figure = FigureRequest.of(STATE, View.DAG).finish()
    plates = (compose(figure, Style(width, caption=width)) for width in (Width.SLIDE, Width.PAGE))
    (tmp_path / "a.pdf").write_bytes(encode_pdf(plate.drawing for plate in plates))
    pages = PdfReader(tmp_path / "a.pdf").pages
    assert [(p.mediabox.width, p.extract_text().split()[-1]) for p in pages] == [
        (960, "slide"),
        (482, "page"),
    ]


def test_cliques_show_their_sizes_and_separator(tmp_path):
    save_figure(NETWORK, tmp_path / "a.svg", view="cliques", legend=False)
    texts = svg_texts(tmp_path / "a.svg")
    assert {"6 cells", "4 cells"} <= set(texts)
    assert texts.count("rain") == 3


@pytest.mark.parametrize("view", View)
def test_the_relevant_part_leaves_out_what_is_pruned(view, tmp_path):
    save_figure(NETWORK, tmp_path / "a.svg", **ASKED, view=view, part="relevant", caption=True)
    texts = svg_texts(tmp_path / "a.svg")
    assert "wet" in texts and not {ODD, "Barren"} & set(texts)
    assert "Evidence: wet = yes. Target: rain. Showing 2 of 3 variables." in " ".join(texts)


def test_part_of_a_clique_tree_stays_connected():
    state = read_sample("web-shop")
    scene = FigureRequest.of(state, View.CLIQUES, Part.RELEVANT).finish().scene()
    assert len(scene.links) + 1 == len(scene.cliques) < len(scene.tree.cliques)
    assert all(scene.boxes_of([name]) for name in state.relevance.kept)


@pytest.mark.parametrize("moved", [False, True])
def test_no_name_or_state_is_cut_short(moved, tmp_path):
    name, states = "WWW " + "a very long name " * 5 + "!", [f"state {n}" for n in range(30)]
    network = Network([Node(name, states, [], [1 / 30] * 30), Node("b", "xy", [], [0.5, 0.5])])
    below = {name: (0, 0), "b": (0, node_size(network.nodes[0])[1])}
    subject = FigureRequest.of(State(network, positions=below if moved else {}), View.DAG)
    first, second = subject.finish().scene().rects
    assert not first.intersects(second)
    assert not moved or first.bottom() < second.top()
    save_picture(subject, Style(), tmp_path / "a.svg")
    texts = svg_texts(tmp_path / "a.svg")
    assert set(states) <= set(texts)
    assert name in " ".join(texts)  # In a wide font it takes two lines.


def test_small_text_is_warned_of_and_names_alone_are_larger(tmp_path):
    network, path = tangle(60), tmp_path / "a.svg"
    assert "too small to read" in save_figure(network, path, width="column")
    assert not save_figure(network, path, width="column", probabilities=False)
    assert all(
        name.replace(" ", "") in "".join(svg_texts(path)).replace(" ", "")
        for name in network.variables
    )
    assert "4 pixels high" in save_figure(NETWORK, tmp_path / "a.png", dpi=35)


def test_a_long_key_to_short_labels_does_not_outgrow_a_slide(tmp_path):
    network = binary({f"Presence of antibodies of kind {v}": [] for v in range(70)})
    options = {"probabilities": False, "short_labels": True, "caption": True}
    save_figure(network, tmp_path / "a.png", width="slide", dpi=96, **options)
    assert QImage(tmp_path / "a.png").height() <= 720


def test_a_huge_bitmap_shrinks_only_as_far_as_it_stays_legible(tmp_path, monkeypatch):
    monkeypatch.setattr("bnexplorer.gui.export.devices._USUAL_PIXELS", 10_000)
    assert "too small" not in save_figure(NETWORK, tmp_path / "a.png")
    monkeypatch.setattr("bnexplorer.gui.export.devices.MOST_PIXELS", 10_000)
    assert "pixels high" in save_figure(NETWORK, tmp_path / "a.png")


@pytest.mark.parametrize("width", Width)
@pytest.mark.parametrize("view", View)
def test_nothing_touches_the_edge(view, width):
    style = Style(width, transparent=True, caption="A long caption. " * 30 + "x" * 200)
    alpha = pixels(FigureRequest.of(STATE, view), style) >> 24
    assert alpha.sum() == alpha[2:-2, 2:-2].sum() > 0


@pytest.mark.parametrize("view", View)
def test_greyscale_has_no_hue_and_no_selection_leaks(view):
    plain, style = FigureRequest.of(STATE, view), Style(colours=Colours.GREYSCALE)
    display = replace(plain.figure.display, selection=frozenset(["wet"]), changes={"rain": 0.5})
    image = pixels(replace(plain, figure=replace(plain.figure, display=display)), style)
    assert np.array_equal(image, pixels(plain, style))
    assert np.array_equal(image >> 16 & 255, image & 255)


def test_a_refusal_names_its_cause_and_keeps_the_old_file(tmp_path):
    path = tmp_path / "a.png"
    path.write_bytes(b"old")
    with pytest.raises(ExportError, match=r"\d+ dpi would fit"):
        save_figure(NETWORK, path, dpi=50_000)
    with pytest.raises(ExportError, match=r"\.svg"):
        save_figure(NETWORK, tmp_path / "a.gif")
    with pytest.raises(ExportError, match="target"):
        save_figure(NETWORK, path, part="relevant")
    with pytest.raises(ExportError, match="no variables"):
        save_figure(Network(), path)
    with pytest.raises(UnknownName, match="cliques"):
        save_figure(NETWORK, path, view="clique")
    for view in View:
        with pytest.raises(ImpossibleEvidence):
            save_figure(NETWORK, path, evidence={"wet": "never"}, view=view)
    assert path.read_bytes() == b"old"


def test_a_widget_is_saved_with_its_graph_as_vectors(qtbot, tmp_path):
    figure, views = FigureRequest.of(STATE, View.DAG).finish(), GraphViews()
    qtbot.addWidget(views)
    views.resize(600, 400)
    views.show()
    views.set_network(NETWORK, figure.layout)
    views.set_display(figure.display)
    for name in "a.svg", "a.pdf", "a.png":
        save_widget(views, tmp_path / name)
    assert f">{RAIN_GIVEN_WET} %<" in (tmp_path / "a.svg").read_text("utf-8")
    assert RAIN_GIVEN_WET in PdfReader(tmp_path / "a.pdf").pages[0].extract_text()
    assert QImage(tmp_path / "a.png").size() == views.size() * 2


def test_qt_is_loaded_only_for_a_figure_and_needs_no_display(tmp_path):
    script = (
        "import sys; from bnexplorer import *; assert 'PySide6' not in sys.modules;"
        "save_figure(Network([Node('a', 'xy', [], [.5, .5])]), 'a.svg')"
    )
    hidden = {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}
    env = {name: value for name, value in os.environ.items() if name not in hidden}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=env, check=True)
    assert "50.0 %" in svg_texts(tmp_path / "a.svg")
