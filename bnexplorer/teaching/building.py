"""The walk from a network to its initialised clique tree: section 4.1 of Zhang (1998)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from html import escape
from itertools import chain, combinations

from bnexplorer.graphs.clique_tree import clique_name
from bnexplorer.graphs.moral import marriages, moral_graph
from bnexplorer.model.display import format_count, plural
from bnexplorer.teaching.formulas import Series, series
from bnexplorer.teaching.frames import Caption, Frame, NetworkPicture, Picture, TreePicture
from bnexplorer.teaching.graphs import fill_in_by_step
from bnexplorer.teaching.notation import (
    Term,
    counted,
    listed,
    subscript,
)
from bnexplorer.teaching.walk import Moment, Walk, WalkContext

SUBTREE = "A variable's subtree"
_DAG = NetworkPicture(observable=False)


class BuildingWalk(Walk):
    def __init__(self, context: WalkContext) -> None:
        super().__init__(context)
        network, tree = self.network, context.tree
        self._tree, self._order = tree, [network.variables[v] for v in tree.ordering.variables]
        self._fill_in = fill_in_by_step(moral_graph(network), tree.ordering)
        self._numbers = {clique: c for c, clique in enumerate(tree.cliques)}
        self._moral = replace(_DAG, directed=False, marriages=self._edges(marriages(network)))
        self._chordal = replace(self._moral, fill_in=self._edges(chain(*self._fill_in)))
        self._held = {c: plural(count, "table") for c, count in Counter(tree.home).items()}

        self._add_compilation()
        self._add("The network", self._dag)
        self._add("Moralise", self._moralise)
        self.eliminations = {name: len(self.steps) + i for i, name in enumerate(self._order)}
        self._add("Triangulate", *(partial(self._eliminate, i) for i in range(len(tree.home))))
        self._add(
            "Collect the cliques", *(partial(self._collect, c) for c in self._numbers.values())
        )
        self._add("Join them", *(partial(self._join, e) for e in range(len(tree.edges))))
        self._add("Attach the tables", *(partial(self._attach, c) for c in sorted(self._held)))
        if len(self._held) < len(tree.cliques):
            self._add("Attach the tables", self._attach_ones)
        self._add(SUBTREE, self._subtree)

    def _dag(self) -> Moment:
        order = self.network.topological_order
        sentence = "The tree serves every question, so it must cover every table of the network."
        caption = Caption("The network", sentence, ("P(all) = ", self._product(order)))
        return self._moment(caption, [_DAG], 0, self._tables(order))

    def _moralise(self) -> Moment:
        couples = self._moral.marriages
        sentence = (
            f"We marry the parents of each node, which adds {plural(len(couples), 'edge')}, "
            "and drop the directions."
        )
        formula = (series(" – ".join(map(self._notation.label, pair)) for pair in couples),)
        return self._choosing(Caption("Moralise", sentence, formula), self._moral, 0)

    def _eliminate(self, i: int) -> Moment:
        ordering, added = self._tree.ordering, self._fill_in[i]
        v, near = ordering.variables[i], ordering.neighbours[i]
        name, order = self.network.variables[v], ordering.variables[: i + 1]
        if added:
            effect = f"joins its neighbours with {plural(len(added), 'fill-in edge')}"
        elif len(near) > 1:
            effect = "adds no edge, as its neighbours are joined already"
        else:
            effect = f"adds no edge, as it has {'one' if near else 'no'} neighbour left"
        picture = replace(
            self._moral,
            lit=frozenset([name]),
            faded=self._named(order[:-1]),
            fill_in=self._edges(chain(*self._fill_in[: i + 1])),
            lit_edges=frozenset(self._edges((v, u) for u in near)),
            tags={self.network.variables[u]: f"{place:,}" for place, u in enumerate(order, 1)},
            focus=self._named(near | {v}),
        )
        verdict = "a maximal clique" if near | {v} in self._numbers else "inside an earlier clique"
        formula = (*self._notation.set_of(near | {v}), f" is {verdict}")
        sentence = f"Eliminating {self._notation.label(v)} {effect}."
        return self._choosing(Caption("Triangulate", sentence, formula), picture, i + 1)

    def _collect(self, c: int) -> Moment:
        tree, clique = self._tree, self._tree.cliques[c]
        sentence = (
            f"{clique_name(c)} is a set of mutual neighbours that no larger one contains, "
            f"with {counted(tree.cells(c), 'cell')}, one for each joint state."
        )
        picture = TreePicture(
            lit=frozenset([c]),
            faded=frozenset(range(c + 1, len(tree.cliques))),
            unjoined=frozenset(tree.edges),
            focus=frozenset([c]),
        )
        if c == len(tree.cliques) - 1:
            sentence += (
                f" The cliques have {counted(tree.total_cells, 'cell')} in all; the products of "
                f"the elimination, maximal or not, have {format_count(tree.ordering.cells)}."
            )
        formula = (f"{clique_name(c)} = ", *self._notation.set_of(clique))
        return self._beside(Caption("Collect the cliques", sentence, formula), clique, picture)

    def _join(self, e: int) -> Moment:
        a, b = edge = self._tree.edges[e]
        shared, pair = self._tree.separator(a, b), f"{clique_name(a)} and {clique_name(b)}"
        sentence = (
            f"{pair} are joined through what they share: {listed(self._notation.labels(shared))}."
            if shared
            else f"{pair} share nothing, and are joined only to make one tree."
        )
        formula = (f"{clique_name(a)} ∩ {clique_name(b)} = ", *self._notation.set_of(shared))
        picture = TreePicture(
            lit=frozenset(edge),
            unjoined=frozenset(self._tree.edges[e + 1 :]),
            lit_edges=frozenset([edge]),
            focus=frozenset(edge),
        )
        return self._beside(Caption("Join them", sentence, formula), shared, picture)

    def _attach(self, c: int) -> Moment:
        homed = frozenset(v for v, home in enumerate(self._tree.home) if home == c)
        terms = self._tables(sorted(homed))
        what = "the table" if len(homed) == 1 else "the tables"
        sentence = (
            f"{clique_name(c)} takes {what} of {listed(self._notation.labels(homed))}, "
            f"since it holds {'the' if len(homed) == 1 else 'each'} whole family."
        )
        tags = {other: text for other, text in self._held.items() if other <= c}
        picture = TreePicture(lit=frozenset([c]), tags=tags, focus=frozenset([c]))
        formula = (f"ψ{subscript(c + 1)} = ", self._product(sorted(homed)))
        return self._beside(Caption("Attach the tables", sentence, formula), homed, picture, terms)

    def _attach_ones(self) -> Moment:
        bare = [c for c in range(len(self._tree.cliques)) if c not in self._held]
        sentence = (
            f"No table is left for {listed(map(clique_name, bare))}, so the constant 1 stands in."
        )
        formula = (series(f"ψ{subscript(c + 1)}" for c in bare), " = 1")
        picture = TreePicture(lit=frozenset(bare), tags=self._held, focus=frozenset(bare))
        return self._beside(Caption("Attach the tables", sentence, formula), frozenset(), picture)

    def _subtree(self) -> Moment:
        tree = self._tree
        if (v := self.context.subject) is None:
            v = max(range(len(tree.home)), key=lambda v: len(tree.containing(v)))
        name, holding = self._notation.label(v), frozenset(tree.containing(v))
        sentence = (
            f"The {len(holding):,} cliques that hold {name} form a connected subtree, "
            "as those of every variable do."
            if len(holding) > 1
            else f"Only one clique holds {name}, so no message ever mentions it."
        )
        formula = (f"{escape(name)} ∈ ", series(map(clique_name, sorted(holding))))
        edges = frozenset(edge for edge in tree.edges if holding.issuperset(edge))
        picture = TreePicture(lit=holding, lit_edges=edges, tags=self._held, focus=holding)
        return self._beside(Caption(SUBTREE, sentence, formula), frozenset([v]), picture)

    def _beside(
        self, caption: Caption, lit: frozenset[int], tree: TreePicture, terms: Sequence[Term] = ()
    ) -> Moment:
        """The tree beside the triangulated graph, in which these variables are lit."""
        names, edges = self._named(lit), frozenset(self._edges(combinations(lit, 2)))
        graph = replace(self._chordal, lit=names, lit_edges=edges, focus=names)
        graph = replace(graph, dispensable=bool(terms))
        return self._moment(caption, [graph, tree], len(self._fill_in), terms)

    def _moment(
        self, caption: Caption, pictures: Sequence[Picture], done: int, terms: Sequence[Term] = ()
    ) -> Moment:
        ordering = self._tree.ordering
        tally = (
            f"Fill-in edges: {sum(map(len, self._fill_in[:done])):,}  ·  "
            f"Induced width: {max(map(len, ordering.neighbours[:done]), default=0)}  ·  "
            f"Largest clique: {counted(max(ordering.table_sizes[:done], default=0), 'cell')}"
        )
        return Moment(Frame((caption,), tuple(pictures), tally=tally if done else ""), terms)

    def _choosing(self, caption: Caption, picture: Picture, done: int) -> Moment:
        """A step at which the user may choose the next variable to eliminate."""
        frame, order = self._moment(caption, [picture], done).frame, self._order
        return Moment(
            replace(frame, eliminated=tuple(order[:done]), choices=frozenset(order[done:]))
        )

    def _product(self, variables: Iterable[int]) -> Series:
        return series(map(self._notation.conditional, variables), " · ")
