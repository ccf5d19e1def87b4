from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bnexplorer.formats import Document, load, losses, save
from bnexplorer.model import Case, Evidence, FormatError, Likelihood, Network, Node
from tests.oracle import posteriors, random_network

NAMED = [".bif", ".xmlbif", ".net", ".xdsl"]
AWKWARD = [
    "table",
    "default",
    "a, b",
    "(0, 1]",
    '"',
    "\\n",
    "//",
    "%",
    "};",
    "=",
    "<&>",
    "诊断",
    " x",
    "1",
]
names = st.sampled_from([*AWKWARD, "a", "a_b", "a b", "node"]) | st.text(min_size=1, max_size=5)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("written")


def reloaded(network, path):
    save(network, path)
    return load(path)


def annotated(network):
    """With prose that looks like syntax, and arcs that need not run downwards."""
    prose = 'A node of "x = 1"; the probability of a variable, 5 % <&> \\n\nhttp://example.org {}'
    nodes = [
        replace(node, title=f"Größe {v}", description=prose, position=(-30 * v, 7 * v))
        for v, node in enumerate(network.nodes)
    ]
    return Network(nodes, name="My network", description=prose)


@pytest.mark.parametrize("extension", [*NAMED, ".uai", ".BIF.gz"])
@given(seed=st.integers(0, 10**6))
def test_every_number_is_kept(folder, extension, seed):
    network = random_network(seed)
    back = reloaded(network, folder / f"a{extension}")
    assert back.parents == network.parents
    assert [n.table.tobytes() for n in back.nodes] == [n.table.tobytes() for n in network.nodes]
    assert not back.repairs


@pytest.mark.parametrize("extension", NAMED)
@pytest.mark.parametrize("seed", range(4))
def test_titles_descriptions_and_positions_are_kept(folder, extension, seed):
    network, path = annotated(random_network(seed)), folder / f"a{extension}"
    assert losses(network, path) == []
    assert reloaded(network, path) == network


@pytest.mark.parametrize("extension", NAMED)
@given(
    variables=st.lists(names, min_size=2, max_size=2, unique=True),
    states=st.lists(names, min_size=3, max_size=3, unique=True),
)
def test_names_change_exactly_when_a_loss_is_announced(folder, extension, variables, states):
    table = [[0.5, 0.25, 0.25], [1, 0, 0], [1e-300, 0, 1]]
    parent, child = variables
    network = Network([Node(parent, states, [], table[0]), Node(child, states, [parent], table)])
    path = folder / f"a{extension}"
    back = reloaded(network, path)
    assert back.nodes[1].table.tolist() == table
    assert (back == network) == (not losses(network, path))
    assert back == network or extension != ".bif"


def test_a_renamed_variable_keeps_its_name_as_its_title(folder):
    network = Network([Node(name, ["x"], [], [1]) for name in ("a b", "a_b")])
    assert "'a b' to 'a_b_2'" in losses(network, "a.net")[0]
    assert [(n.name, n.title) for n in reloaded(network, folder / "a.net").nodes] == [
        ("a_b_2", "a b"),
        ("a_b", ""),
    ]


@pytest.mark.parametrize(
    ("extension", "kept"), [(".bif", 1), (".xml", 1), (".xdsl", 2), (".net", 0)]
)
def test_cases_are_kept_or_announced(folder, extension, kept):
    cases = (
        Case("Stored evidence", Evidence({"a": "y"})),
        Case('Mr "X"', Evidence({"a": "x"})),
        Case("Soft", Evidence({"a": Likelihood((1, 2))})),
    )
    network = Network([Node("a", ["x", "y"], [], [0.5, 0.5])], cases=cases)
    assert reloaded(network, folder / f"a{extension}").cases == cases[:kept]
    [loss] = losses(network, f"a{extension}")
    assert [case.name in loss for case in cases] == [i >= kept for i in range(3)]


def test_uai_announces_that_it_holds_only_numbers(folder):
    network = annotated(random_network(0))
    assert len(losses(network, "a.uai")) == 4
    assert losses(reloaded(network, folder / "a.uai"), "a.uai") == []


def test_only_uai_holds_built_in_evidence(tmp_path):
    network = Network([Node("0", ["0", "1"], [], [0.5, 0], carries_evidence=True)])
    for extension in NAMED:
        with pytest.raises(FormatError, match="save as UAI"):
            save(network, tmp_path / f"a{extension}")
    assert not list(tmp_path.iterdir())
    assert reloaded(network, tmp_path / "a.uai") == network


def test_an_unknown_extension_lists_the_choices():
    with pytest.raises(FormatError, match=r"\.bif.*\.xdsl"):
        losses(random_network(0), "a.dne")


@pytest.mark.parametrize(("extension", "reader"), [(each, each[1:].upper()) for each in NAMED])
@pytest.mark.parametrize("seed", range(2))
def test_pgmpy_reads_what_we_write(folder, extension, reader, seed):
    from pgmpy import readwrite
    from pgmpy.inference import VariableElimination

    network, path = annotated(random_network(seed, zeros=0)), folder / f"a{extension}"
    save(network, path)
    model = getattr(readwrite, f"{reader}Reader")(string=path.read_text("utf-8")).get_model()
    for name, expected in posteriors(network, Evidence({"v6": "s0"})).items():
        if name != "v6":
            found = VariableElimination(model).query([name], {"v6": "s0"}, show_progress=False)
            assert found.state_names[name] == list(network.states(name))
            np.testing.assert_allclose(found.values, expected)


@pytest.mark.parametrize("extension", NAMED)
def test_half_a_surrogate_pair_is_refused_by_name(extension, tmp_path):
    network = Network([Node("a", ["x"], [], [1], description="cut \ud83d")])
    with pytest.raises(FormatError, match=r"'\\ud83d' is only half a character"):
        save(network, tmp_path / f"a{extension}")
    assert not list(tmp_path.iterdir())


def test_findings_exported_a_second_time_get_a_name_of_their_own(tmp_path):
    network, path = Network([Node("a", ["x", "y"], [], [0.5, 0.5])]), tmp_path / "a.xdsl"
    for state in "xy":
        save(Document(network, Evidence({"a": state})), path)
        network = load(path)
    assert [case.name for case in network.cases] == ["Current findings", "Current findings (2)"]
