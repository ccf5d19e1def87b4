import networkx as nx
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bnexplorer import Evidence, Likelihood, Network, Node, relevance
from bnexplorer.graphs.moral import marriages
from tests import oracle


def dag_of(network):
    return nx.DiGraph({node.name: node.parents for node in network.nodes}).reverse()


@given(seed=st.integers(0, 10**6))
def test_pruning_follows_the_two_propositions(seed):
    network = oracle.random_network(seed, variables=16, most_parents=2)
    target, *observed = np.random.default_rng(seed).permutation(network.variables)[:5].tolist()
    dag = dag_of(network)
    ancestral = {target, *observed}.union(*(nx.ancestors(dag, v) for v in (target, *observed)))
    cut = nx.moral_graph(dag.subgraph(ancestral)).subgraph(ancestral - set(observed))
    found = relevance(network, target, observed)
    assert found.barren == set(dag) - ancestral
    assert found.separated == set(cut) - nx.node_connected_component(cut, target)
    for v in observed:
        assert (v in found.idle_findings) == nx.is_d_separator(dag, v, target, set(observed) - {v})


@given(seed=st.integers(0, 10**6))
def test_marriages_are_the_moral_edges_that_are_not_arcs(seed):
    network = oracle.random_network(seed, variables=12)
    dag = dag_of(network)
    expected = nx.difference(nx.moral_graph(dag), dag.to_undirected()).edges
    found = [{network.variables[a], network.variables[b]} for a, b in marriages(network)]
    assert sorted(map(sorted, found)) == sorted(map(sorted, expected))


def test_a_likelihood_blocks_no_path_and_is_not_barren():
    table = [[0.9, 0.1], [0.2, 0.8]]
    chain = [Node(b, "01", [a], table) for a, b in ("ab", "bc", "cd")]
    network = Network([Node("a", "01", [], [0.5, 0.5]), *chain])
    soft = Likelihood((0.8, 0.1))
    assert relevance(network, "c", Evidence({"b": soft, "d": soft})).kept == set("abcd")
    assert relevance(network, "c", Evidence({"b": "0", "d": soft})).separated == {"a"}
