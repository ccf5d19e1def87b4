from itertools import combinations, permutations, product

import numpy as np
import pytest
from scipy.special import xlogy

from bnexplorer import Dataset, InvalidNetwork, Network, Node, Numbers, learning, load_data, sample
from bnexplorer.learning import StructureSettings, learn_structure, score_network, unsettled_arcs
from bnexplorer.learning.arcs import arcs_of
from bnexplorer.learning.scores import FamilyScores


def network_of(arcs, names="ABCDEF", seed=0, states=2):
    rng, parents = np.random.default_rng(seed), {v: [a for a, b in arcs if b == v] for v in names}
    tables = {v: rng.dirichlet([0.6] * states, states ** len(parents[v])) for v in names}
    return Network(Node(v, "stuvwxyz"[:states], parents[v], tables[v]) for v in names)


def noisy(name, *parents):
    rows = [0.1 + 0.8 * max(row, default=0.4) for row in product((0, 1), repeat=len(parents))]
    return Node(name, "ab", parents, [[1 - p, p] for p in rows])


TRUE = Network(
    [noisy("E", "C"), noisy("C", "A", "B"), noisy("A", "D"), noisy("B"), noisy("D"), noisy("F")]
)
DATA = sample(TRUE, 4000)


@pytest.mark.parametrize("states", [2, 6])
@pytest.mark.parametrize("score", ["bic", "bdeu"])
def test_scores_agree_with_pgmpy(score, states):
    import pandas as pd
    from pgmpy.estimators import BIC, BDeu

    network = network_of(["AD", "BD", "CD", "DE"], states=states)
    data = sample(network, 700)
    frame = pd.DataFrame({c.name: np.array(c.values)[c.codes] for c in data.columns})
    names = {node.name: list(node.states) for node in network.nodes}
    theirs = BIC(frame, state_names=names) if score == "bic" else BDeu(frame, 5, state_names=names)
    wanted = sum(theirs.local_score(node.name, list(node.parents)) for node in network.nodes)
    assert score_network(network, data, score, 5) == pytest.approx(wanted, rel=1e-11)


@pytest.mark.parametrize("seed", range(6))
def test_the_search_finds_the_best_of_all_small_graphs(seed):
    rng = np.random.default_rng(seed)
    arcs = [arc for arc in combinations(rng.permutation(list("ABCDE")), 2) if rng.random() < 0.55]
    data = sample(network_of(arcs, "ABCDE", seed, 3), 1500)
    scores = FamilyScores([c.codes for c in data.columns], [len(c.values) for c in data.columns])

    def best(child, before):
        subsets = (s for n in range(len(before) + 1) for s in combinations(before, n))
        return max(scores.score(child, sum(1 << p for p in subset)) for subset in subsets)

    optimum = max(sum(best(v, o[:n]) for n, v in enumerate(o)) for o in permutations(range(5)))
    assert score_network(learn_structure(data), data) == pytest.approx(optimum)


@pytest.mark.parametrize("missing", [0, 0.2])
def test_the_true_graph_is_found_as_far_as_data_can_tell(missing):
    data = sample(TRUE, 4000, missing=missing)
    learned = learn_structure(data)
    assert learning.compare_graphs(learned, TRUE).describe().startswith("4 alike, 0 reversed, 0")
    assert [set(arc) for arc in unsettled_arcs(learned)] == [{"A", "D"}]
    assert learn_structure(data) == learned


def test_empty_rows_make_no_difference():
    padded = Dataset.of({c.name: [*np.array(c.values)[c.codes], None] for c in DATA.columns})
    assert learn_structure(padded) == learn_structure(DATA)


def test_a_column_of_counts_gives_what_the_rows_would():
    rows, counts = np.unique([c.codes for c in DATA.columns], axis=1, return_counts=True)
    cells = {name: np.array(["a", "b"])[row] for name, row in zip(DATA.names, rows, strict=True)}
    assert learn_structure(Dataset.of({**cells, "NumCases": counts})) == learn_structure(DATA)


@pytest.mark.parametrize("seed", range(8))
def test_constraints_hold(seed):
    a, b, c, d, *_ = np.random.default_rng(seed).permutation(list("ABCDEF")).tolist()
    learned = learn_structure(
        DATA, required=[(a, b)], forbidden=[(c, d)], tiers=[[c, a], [d]], max_parents=1 + seed % 2
    )
    arcs = set(arcs_of(learned))
    assert (a, b) in arcs and not arcs & {(c, d), (d, c), (d, a)}
    assert max(map(len, learned.parents)) <= 1 + seed % 2


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"required": ["AB", "BA"]}, "cycle"),
        ({"required": ["AB"], "tiers": ["B", "A"]}, "both required and forbidden"),
        ({"required": ["AB"], "max_parents": 0}, "more required parents"),
    ],
)
def test_constraints_that_clash_are_named(settings, cause):
    with pytest.raises(InvalidNetwork, match=cause):
        learn_structure(DATA, **settings)


def test_tan_joins_the_features_by_their_strongest_tree():
    assert set(arcs_of(learn_structure(DATA, method="naive-bayes", target="F"))) == {
        ("F", v) for v in "ABCDE"
    }
    arcs = arcs_of(learn_structure(DATA, method="tan", target="F"))
    assert sorted("".join(sorted(arc)) for arc in arcs if "F" not in arc) == [
        "AC",
        "AD",
        "BC",
        "CE",
    ]


@pytest.mark.parametrize("seed", range(25))
def test_unsettled_arcs_are_those_that_differ_among_equivalent_graphs(seed):
    def colliders(arcs):
        pairs = ((a, b, c) for a, c in arcs for b, d in arcs if c == d and a < b)
        return {(a, b, c) for a, b, c in pairs if (a, b) not in arcs and (b, a) not in arcs}

    rng = np.random.default_rng(seed)
    arcs = {arc for arc in combinations("ABCDE", 2) if rng.random() < 0.65}
    told = sorted(arcs)[seed % len(arcs) :][: seed % 2]
    turned = ({tuple(sorted(arc, key=o.index)) for arc in arcs} for o in permutations("ABCDE"))
    alike = [g for g in turned if colliders(g) == colliders(arcs) and g.issuperset(told)]
    found = unsettled_arcs(network_of(sorted(arcs)), StructureSettings(required=told))
    assert found == arcs - set.intersection(*alike)


def test_the_bootstrap_is_sure_of_true_arcs_and_not_of_their_free_directions():
    confidence = learning.bootstrap_arcs(DATA, 12)
    assert confidence.strength("A", "C") == 1 and confidence.direction("A", "C") > 0.8
    assert 0.4 < confidence.direction("D", "A") < 0.6 and confidence.strength("F", "A") < 0.3


def test_states_on_a_familiar_scale_take_its_order():
    columns = {"BP": ["HIGH", "LOW", "NORMAL", "VERY_LOW"], "Tide": ["low", "high", "ebb", "ebb"]}
    pressure, tide = learn_structure(Dataset.of({k: v * 3 for k, v in columns.items()})).nodes
    assert pressure.states == ("VERY_LOW", "LOW", "NORMAL", "HIGH")
    assert tide.states == ("ebb", "high", "low")


def test_columns_become_variables_of_the_right_kind(tmp_path):
    rows = [
        f"P{n};{n + 1};{n % 50},5;{n % 3};{['Yes', 'yes', 'NA', 'no'][n % 4]}" for n in range(100)
    ]
    path = tmp_path / "cases.csv"
    path.write_text(
        "\n".join(["Exported;2026", "", "Patient;Row;Age;Kids;Ill", *rows, "", "A note"])
    )
    data = load_data(path)
    with pytest.warns(UserWarning, match="'Patient' is left out.*'Row' is left out.*'Age' is cut"):
        age, kids, ill = learn_structure(data).nodes
    assert age.domain.edges[1:-1] == (10, 20, 30, 40) and kids.domain == Numbers((0, 1, 2))
    assert ill.states == ("no", "Yes")
    assert learning.equal_width_cuts(data, "Age", 2) == (25,)
    cut = learn_structure(data.cut("Age", [20.5]), like=Network([age]), max_parents=0, prior=0)
    assert cut.table("Age").tolist() == [[0.4, 0.6]]


@pytest.mark.parametrize("cases", [300, 30_000])
@pytest.mark.parametrize("weighted", [False, True])
def test_extra_parents_counted_together_score_as_they_do_alone(cases, weighted):
    rng, sizes = np.random.default_rng(0), [5, 7, 2, 3, 9, 4, 6]
    columns = [rng.integers(size, size=cases, dtype=np.uint8) for size in sizes]
    weights = rng.random(cases) if weighted else None
    together = FamilyScores(columns, sizes, weights).fit_gains(0, 0b10, [2, 3, 4, 5, 6])
    for gain, x in together:
        counts = np.zeros((5, 7, sizes[x]))
        np.add.at(counts, (columns[0], columns[1], columns[x]), 1 if weights is None else weights)
        margins = [counts.sum(axis=axes) for axes in ((), (0, 2), 0, 2)]
        joint, given, parents, family = (xlogy(table, table).sum() for table in margins)
        assert gain == pytest.approx(joint + given - parents - family)
