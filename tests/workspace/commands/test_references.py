"""Whatever names a variable follows it through an edit."""

from dataclasses import replace

from bnexplorer.model import Network, Node
from bnexplorer.model.data_source import (
    ColumnMatch,
    DataSource,
    StructureSettings,
    TableSettings,
    ValidationSettings,
)
from bnexplorer.model.lesson import Lesson, LessonPage, OwnOrdering
from bnexplorer.workspace.commands.learning import adopt_structure
from bnexplorer.workspace.commands.structure import rename_node
from bnexplorer.workspace.state import State

A, B = (Node(name, ("yes", "no"), (), [0.5, 0.5]) for name in "AB")
STATE = State(Network([A, B]))


def test_the_settings_for_learning_follow_a_new_name():
    def source(name):
        return DataSource(
            "cases.csv",
            matches=(ColumnMatch("A", variable=name), ColumnMatch("B")),
            structure=StructureSettings(
                target=name, required=((name, "B"),), forbidden=(("B", name),), tiers=((name,),)
            ),
            tables=TableSettings(keep=(name, "B")),
            validation=ValidationSettings(targets=(name,)),
        )

    assert rename_node(replace(STATE, data=source("A")), "A", "C").state.data == source("C")


def test_learning_the_arcs_keeps_a_lesson_as_far_as_its_variables_stay():
    page = LessonPage(text="Look.", target="A", pinned=("B",), observations={"A": "no", "B": "no"})
    state = replace(STATE, lesson=Lesson("Mine", (page,)), own_ordering=OwnOrdering(("B", "A")))
    after = adopt_structure(state, Network([A]), None).state
    kept = LessonPage(text="Look.", target="A", observations={"A": "no"})
    assert (after.lesson, after.own_ordering) == (Lesson("Mine", (kept,)), OwnOrdering(("A",)))
