"""The walk through pruning: section 3.2 of Zhang (1998)."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from html import escape
from itertools import chain, pairwise

from bnexplorer.graphs.moral import marriages
from bnexplorer.graphs.relevance import relevance
from bnexplorer.graphs.separation import Separation
from bnexplorer.model import TooLarge
from bnexplorer.model.ancestry import ancestral_set
from bnexplorer.model.display import plural
from bnexplorer.teaching.formulas import Formula, series
from bnexplorer.teaching.frames import NetworkPicture
from bnexplorer.teaching.graphs import barren_waves
from bnexplorer.teaching.independence import trail_reason
from bnexplorer.teaching.notation import listed
from bnexplorer.teaching.walk import Moment, Walk, WalkContext, simple_moment

WHY = "Why it is kept or pruned"
_MOST_FAMILIES = 6
"""With more families than this, all their parents marry in one step."""


class PruningWalk(Walk):
    def __init__(self, context: WalkContext) -> None:
        super().__init__(context)
        network, self._findings = self.network, context.findings
        self._x = context.target
        self._target = self._notation.label(self._x)
        self.found = found = relevance(network, network.variables[self._x], context.evidence)
        self._ancestral = ancestral_set(network, self._findings.informed | {self._x})
        self._waves = barren_waves(network, set(map(network.index, found.barren)))
        self._children = [v for v in sorted(self._ancestral) if marriages(network, [v])]

        whole = NetworkPicture(barren=found.barren, faded=found.barren)
        self._sparse = replace(whole, places=context.close_up(self._named(self._ancestral)))
        married = self._edges(marriages(network, self._children))
        self._moral = replace(self._sparse, directed=False, marriages=married)
        self._cut = replace(self._moral, faded_edges=self._edges_at(found.observed, married))
        self._pruned = replace(
            self._sparse,
            separated=found.separated,
            faded=found.barren | found.separated,
            tags=dict.fromkeys(found.idle_findings, "no effect"),
        )

        self._add_compilation()
        self._add("The question", self._question)
        self._add("The ancestral set", self._ancestors)
        self._add("Barren nodes", *(partial(self._fade, w) for w in range(len(self._waves))))
        if len(self._children) <= _MOST_FAMILIES:
            self._add("Marriages", *(partial(self._marry, child) for child in self._children))
        self._add("The moral graph", self._moralise)
        self._add("The observations cut it", self._observe)
        self._add("M-separated nodes", self._separate)
        if context.evidence:
            self._add("Findings without effect", self._idle)
        self._add(WHY, self._why)
        self._add("What remains", self._remainder)

    def _question(self) -> Moment:
        sentence = (
            f"We want {self._target}{self.context.given}, "
            "and will drop each table that the answer does not need."
        )
        formula = self._given(self.context.query.evidence)
        return simple_moment("The question", sentence, formula, NetworkPicture())

    def _ancestors(self) -> Moment:
        sentence = (
            f"The target, the findings and their ancestors are {len(self._ancestral):,} of "
            f"{plural(len(self.network.nodes), 'variable')}"
            + (", and the rest are barren." if self._waves else ", so nothing is barren.")
        )
        formula = self._notation.ancestral_set(self._findings.informed | {self._x}, self._ancestral)
        picture = NetworkPicture(lit=self._named(self._ancestral))
        return simple_moment("The ancestral set", sentence, formula, picture)

    def _fade(self, wave: int) -> Moment:
        leaves, notation = sorted(self._waves[wave]), self._notation
        has, it_sums = ("has", "it sums") if len(leaves) == 1 else ("have", "they sum")
        sentence = (
            f"{listed(notation.labels(leaves))} {has} no finding and no child{' left' * bool(wave)}"
            f", so {it_sums} out to 1 and can go."
        )
        if not wave:
            sentence += f" A barren node may still depend on {self._target}."
        gone = self._named(chain(*self._waves[:wave]))
        picture = NetworkPicture(barren=gone | self._named(leaves), faded=gone)
        terms = self._tables(v for v in leaves if self.network.sizes[v] > 1)
        sums = (*notation.sum_over([leaves[0]]), f"{escape(notation.conditional(leaves[0]))} = 1")
        return simple_moment("Barren nodes", sentence, sums, picture, *terms)

    def _marry(self, child: int) -> Moment:
        family, notation = self._named([child, *self.network.parents[child]]), self._notation
        so_far = marriages(self.network, [v for v in self._children if v <= child])
        parents = listed(notation.labels(self.network.parents[child]))
        sentence = f"{parents} share the table of {notation.label(child)}, so they marry."
        picture = replace(self._sparse, lit=family, focus=family, marriages=self._edges(so_far))
        formula = (escape(notation.conditional(child)),)
        return simple_moment("Marriages", sentence, formula, picture, *self._tables([child]))

    def _moralise(self) -> Moment:
        sentence = (
            f"With {plural(len(self._moral.marriages), 'marriage')} made and the directions "
            "dropped, two variables are neighbours just when they share a table."
        )
        formula = (series(map(self._notation.conditional, sorted(self._ancestral)), " · "),)
        return simple_moment("The moral graph", sentence, formula, self._moral)

    def _observe(self) -> Moment:
        observed = self._findings.observed
        sentence = (
            f"No path may pass an observed node, so we cut the edges of "
            f"{listed(self._notation.labels(observed))}."
            if observed
            else "Nothing is observed outright, so no path is cut."
        )
        picture = replace(self._cut, lit=self.found.observed)
        return simple_moment("The observations cut it", sentence, (), picture)

    def _separate(self) -> Moment:
        separated = self._notation.labels(self.found.separated)
        sentence = f"Every unobserved node that is left has a path to {self._target}, so all stay."
        formula: Formula = ()
        if separated:
            have, are = ("has", "is") if len(separated) == 1 else ("have", "are")
            sentence = (
                f"{listed(separated)} {have} no path left to {self._target}, "
                f"and so {are} m-separated and can go."
            )
            formula = ("{", series(separated), f"}} ⊥ {escape(self._target)} | e")
        picture = replace(self._cut, separated=self.found.separated)
        return simple_moment("M-separated nodes", sentence, formula, picture)

    def _idle(self) -> Moment:
        idle, evidence = self.found.idle_findings, self.context.query.evidence
        sentence = f"Every finding touches the part around {self._target}, so each can matter."
        formula: Formula = ()
        if idle:
            findings = listed(self.context.described(name for name in evidence if name in idle))
            sentence = f"Given the other findings, {findings} cannot affect {self._target}."
            if idle.isdisjoint(evidence.intervened):  # Without it, the cut arcs would be back.
                rest = self._given(evidence.without(*idle))
                formula = (f"{escape(self._notation.query(self._x))} = ", *rest)
            else:
                sentence = (
                    f"In the cut graph, the value of {findings} cannot affect {self._target}."
                )
        picture = replace(self._pruned, lit=idle)
        return simple_moment("Findings without effect", sentence, formula, picture)

    def _why(self) -> Moment:
        network, found = self.network, self.found
        separation = Separation(network, self._findings.observed, self._findings.informed)
        if (v := self.context.subject) is None:
            v = [v for v in separation.reached([self._x]) if v in self._ancestral][-1]
        name, label = network.variables[v], self._notation.label(v)
        trail = separation.active_trail(self._x, v) if v != self._x else None
        if v == self._x:
            sentence = f"{label} is kept because it is the target."
        elif name in found.barren:
            sentence = (
                f"{label} is barren: it leads neither to {self._target} nor to a finding, so it "
                "sums out to 1. "
                + (
                    "Yet this trail is open, so it is not d-separated: observing it can matter."
                    if trail
                    else "It is d-separated too, which not every barren node is."
                )
            )
        elif trail:
            sentence = (
                f"{label} is kept because an open trail joins it to {self._target}. "
                + trail_reason(self.context, separation, trail[::-1])
            )
        elif name in found.observed:
            sentence = f"{label} is observed, but every trail from it to {self._target} is blocked."
        else:
            sentence = f"{label} is m-separated: every trail from it to {self._target} is blocked."
        lit = self._named(trail or [v])
        picture = replace(
            self._pruned,
            places=self._pruned.places if v in self._ancestral else None,
            lit=lit,
            focus=lit,
            faded=self._pruned.faded - lit,
            lit_edges=frozenset(self._edges(pairwise(trail or ()))),
        )
        formula = (escape(self._notation.trail(trail[::-1])),) if trail else ()
        return simple_moment(WHY, sentence, formula, picture)

    def _remainder(self) -> Moment:
        found, notation = self.found, self._notation
        left = found.kept - found.idle_findings
        # Proposition 2: an observed node with no unobserved parent left loses its table.
        unobserved = found.kept - found.observed
        cut = frozenset(
            (parent, node.name)
            for node in map(self.network.node, found.observed)
            if unobserved.isdisjoint(node.parents)
            for parent in node.parents
        )
        picture = replace(self._pruned, faded=self._pruned.faded | found.idle_findings)
        picture = replace(picture, faded_edges=cut, focus=left)
        sentence = (
            f"{len(left):,} of {plural(len(self.network.nodes), 'variable')} "
            f"{'gives' if len(left) == 1 else 'give'} exactly the same posterior as the whole."
        )
        try:
            plan = self.context.ve().plan(self._x)
        except TooLarge as error:
            return simple_moment("What remains", f"{sentence} {error}", (), picture)
        terms = list(map(notation.source, plan.factors))
        formula = notation.proportion(self._x, plan.ordering.variables, terms)
        answer = notation.posterior(self._x, plan.result)
        return simple_moment("What remains", sentence, formula, picture, answer)

    def _given(self, variables: Iterable[str]) -> Formula:
        findings = self.context.described(variables)
        return (f"P({escape(self._target)}{' | ' * bool(findings)}", series(findings), ")")
