"""What is drawn for each kind of node, finding, arc and annotation."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter

from bnexplorer.gui.canvas import Display, Figure, NodeStyle, View, legend
from bnexplorer.gui.canvas.edges import Stroke
from bnexplorer.gui.canvas.painter import Painter
from bnexplorer.gui.theme import DARK, LIGHT
from bnexplorer.layout.arrangement import layout_network
from bnexplorer.model import Answer, Evidence, InRange, Intervals, Intervened, Labels, Network, Node
from bnexplorer.model.annotation import Group, NetworkAnnotation, NodeAnnotation, TextBox
from bnexplorer.model.display import NumberStyle, format_chances, set_number_style
from bnexplorer.model.local import CPT, Decision, Equation, UtilityTable
from bnexplorer.model.node import LaggedParent, Transition
from tests.gui.canvas.geometry import texts
from tests.layout.networks import binary

pytestmark = pytest.mark.usefixtures("qapp")

AGES = Intervals(tuple(range(0, 105, 5)), unit="years")
AGE = Node("Age", AGES.state_names(), [], np.full(20, 0.05), domain=AGES)
COLLIDER = binary({"a": [], "b": [], "c": ["a", "b"], "d": ["c"]})


def scene_of(network, view=View.DAG, style=NodeStyle.BARS, **shown):
    network = network if isinstance(network, Network) else Network(network)
    return Figure(network, view, Display(**shown), layout_network(network), style=style).scene()


def words(scene, zoom=1):
    return [text for text, _ in texts(scene, zoom)]


def key(scene, view=View.DAG):
    return {entry.label for entry in legend.entries(view, scene)}


def drawn_as(scene, stroke):
    strokes = zip(scene.links, scene._strokes(), strict=True)
    return {"".join(scene.names[box] for box in link) for link, each in strokes if each == stroke}


def test_titles_and_state_labels_show_and_clicks_give_names():
    labels = NodeAnnotation(state_labels=("Too high", ""))
    scene = scene_of([Node("CF", ["s0", "ok"], [], [0.5, 0.5], title="Tuning", annotation=labels)])
    assert words(scene) == ["Tuning", "Too high", "ok"]
    hit = scene.hit(scene.card(0).state_rect(0).center(), 1)
    assert (hit.variable, hit.state) == ("CF", "s0")


@pytest.mark.parametrize("style", [None, *NumberStyle])
@pytest.mark.parametrize("small", [3e-4, 1.2e-9, 1e-300])
def test_a_number_is_never_cut(small, style):
    posterior = np.array([small, 1 - small])
    nodes = [Node("x", ["present in both lungs", "no"], [], posterior)]
    set_number_style(style)
    try:
        scene, numbers = (
            scene_of(nodes, posteriors={"x": Answer(posterior)}),
            format_chances(posterior),
        )
        assert {*numbers, "no"} <= set(words(scene))
        assert numbers[1] in words(scene, 0.65)
    finally:
        set_number_style(None)


def test_a_numeric_node_is_a_histogram_with_its_mean():
    scene = scene_of([AGE], posteriors={"Age": Answer(AGE.table[0])})
    assert words(scene) == ["Age", "0", "100", "50 ± 28.9 years"]


@pytest.mark.parametrize(
    "node",
    [
        AGE,
        Node("Age", "abcdefghijkl", [], np.full(12, 1 / 12), domain=Labels(ordered=True)),
        Node("Age", [f"x{n}_{n + 1}" for n in range(40)], [], np.full(40, 0.025)),
    ],
)
def test_every_state_of_a_scale_can_be_clicked_in_order(node):
    scene = scene_of([node], posteriors={"Age": Answer(node.table[0])})
    places = [scene.card(0).state_rect(state).center() for state in range(len(node.states))]
    assert sorted(places, key=QPointF.x) == places
    assert tuple(scene.hit(place, 1).state for place in places) == node.states


def test_an_equation_and_an_unfilled_table_say_so():
    equation = replace(AGE, name="Later", parents=["Age"], local=Equation("a + 1", ("a",)))
    blank = Node("New", "yn", [], local=CPT(np.full((1, 2), 0.5), unfilled=True))
    scene, plain = scene_of([AGE, equation, blank]), scene_of([AGE])
    assert {"discretised", "?"} <= set(words(scene)) and "Not filled in" in key(scene)
    assert "discretised" in words(scene, 0.66)
    assert not {"discretised", "?"} & set(words(plain)) and not key(plain)


def test_a_decision_shows_expected_utilities_and_its_best_option():
    nodes = [
        Node("Drill", ["yes", "no", "later"], [], local=Decision()),
        Node("Profit", ["utility"], ["Drill"], local=UtilityTable((-1234567, 20, 0))),
    ]
    answers = {
        "Drill": Answer(np.array([0.0, 1, 0]), utilities=np.array([-1234567, 20, np.nan])),
        "Profit": Answer(np.ones(1), utilities=np.array([20.0])),
    }
    scene = scene_of(nodes, posteriors=answers)
    assert words(scene) == [
        "Drill",
        "\N{MINUS SIGN}1,234,567",
        "yes",
        "20",
        "no",
        "\N{EN DASH}",
        "later",
        "Profit",
        "20",
    ]
    assert words(scene_of(nodes, style=NodeStyle.COMPACT, posteriors=answers))[:3] == [
        "Drill",
        "20",
        "no",
    ]
    assert key(scene) == {"Decision", "Utility", "Best option"}
    assert not scene.hit(scene.rects[1].center() + QPointF(0, 12), 1).state


def test_an_intervention_cuts_the_arcs_into_its_node_and_their_marriage():
    evidence = Evidence({"c": Intervened("a")})
    dag, moral = (scene_of(COLLIDER, view, evidence=evidence) for view in (View.DAG, View.MORAL))
    assert drawn_as(dag, Stroke.CUT) == {"ac", "bc"}
    assert drawn_as(moral, Stroke.CUT) == {"ac", "bc", "ab"}
    assert "do" in words(dag) and key(dag) == {"Finding", "Intervention", "Cut"}


def test_a_range_is_marked():
    scene = scene_of([AGE], evidence=Evidence({"Age": InRange(30, 50)}))
    assert "↔" in words(scene) and "In a range" in key(scene)


def test_implied_arcs_are_added_to_the_dag_alone():
    implied = frozenset([("a", "d"), ("c", "d")])
    dag, moral = (scene_of(COLLIDER, view, implied_arcs=implied) for view in (View.DAG, View.MORAL))
    assert drawn_as(dag, Stroke.IMPLIED) == {"ad"} and key(dag) == {"No forgetting"}
    assert not drawn_as(moral, Stroke.IMPLIED)


def test_lagged_arcs_bear_their_lags_rolled_or_unrolled():
    past = Transition((LaggedParent("x", 1), LaggedParent("y", 2)), CPT(np.full((4, 2), 0.5)))
    x = Node("x", "ab", [], [0.5, 0.5], temporal=True, transitions=[past])
    network = Network([x, Node("y", "ab", ["x"], np.full((2, 2), 0.5), temporal=True)])
    scene = scene_of(network)
    arcs = scene.lagged_arcs
    assert {arcs.at(shape.line.pointAtPercent(0.5)) for shape in arcs.shapes.values()} == {
        ("x", "x", 1),
        ("y", "x", 2),
    }
    assert {"1", "2"} <= set(words(scene)) and key(scene) == {"From an earlier slice"}
    unrolled = scene_of(network.unroll(3))
    assert drawn_as(unrolled, Stroke.LAGGED) == {"x[1]x[2]", "y[0]x[2]"}
    assert "2" in words(unrolled)


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_an_authors_colour_fills_the_title_but_cannot_pass_for_a_mark(theme):
    def title(colour, **shown):
        node = Node("x", "ab", [], [0.5, 0.5], annotation=NodeAnnotation(colour=colour))
        scene, image = scene_of([node], **shown), QImage(1, 1, QImage.Format.Format_RGB32)
        with QPainter(image) as qt:
            qt.translate(-scene.rects[0].center().x(), -scene.rects[0].top() - 8)
            scene.paint(Painter(qt, theme), scene.bounds())
        return image.pixelColor(0, 0)

    assert title("#00ff00").hslHue() == pytest.approx(120, abs=3)
    marks = {"evidence": Evidence({"x": "a"})}, {"targets": frozenset("x")}
    for colour, shown in zip((theme.observed, theme.accent), marks, strict=True):
        assert title(colour, **shown) == title("", **shown)
        assert abs(title(colour).lightness() - title("", **shown).lightness()) > 50


def test_a_text_box_is_drawn_before_there_is_any_node():
    notes = NetworkAnnotation(text_boxes=(TextBox(text="Draft", position=(9, 6)),))
    assert words(scene_of(Network(annotation=notes))) == ["Draft"]


def test_frames_and_text_boxes_follow_the_nodes():
    nodes = [
        replace(
            node, position=(30.0 * v, 9.0 * (v % 2)), annotation=NodeAnnotation(group="g" * (v < 2))
        )
        for v, node in enumerate(COLLIDER.nodes)
    ]
    notes = NetworkAnnotation(
        text_boxes=(TextBox(text="<b>Draft</b>", position=(90, 60)),),
        groups=(Group(name="g", title="Pumps"),),
    )
    scene = scene_of(Network(nodes, annotation=notes))
    assert {"Pumps", "<b>Draft</b>"} <= set(words(scene))
    assert dict(texts(scene, 0.25))["Pumps"] * 0.25 > 11
    [note], frame = scene.annotations.text_rects, scene.annotations.frames["g"]
    assert [frame.intersects(rect) for rect in scene.rects] == [True, True, False, False]
    assert note.top() > scene.rects[3].bottom() and not scene.within(note)
    assert scene.annotations.text_box_at(note.center()) == 0
    assert scene.annotations.to_author(note.center()) == pytest.approx((90, 60), abs=8)
    assert scene.annotations.group_at(frame.topLeft() + QPointF(30, 8)) == "g"
    assert scene.annotations.group_at(scene.rects[0].center()) is None
    scene.move({0: QPointF(-900, 0)})
    assert scene.annotations.frames["g"].contains(scene.rects[0])
