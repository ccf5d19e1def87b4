"""The walk through clique tree propagation: sections 4.1 to 4.3 of Zhang (1998)."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from html import escape
from itertools import islice

from bnexplorer.graphs.clique_tree import clique_name
from bnexplorer.inference.compile import compile_model
from bnexplorer.inference.ctp import Port
from bnexplorer.model import Evidence, ImpossibleEvidence
from bnexplorer.model.display import plural
from bnexplorer.model.progress import checkpoint
from bnexplorer.teaching.formulas import series
from bnexplorer.teaching.frames import Caption, PortState, TreePicture
from bnexplorer.teaching.messages import MessageWalk
from bnexplorer.teaching.notation import Term, listed, operations, running_costs
from bnexplorer.teaching.walk import EarlierQuery, Moment, WalkContext

_MOST_ABSORPTIONS = 6
"""With more changes of evidence than this, all are absorbed in one step."""


class PropagationWalk(MessageWalk):
    def __init__(self, context: WalkContext, earlier: Sequence[EarlierQuery] | None = None) -> None:
        super().__init__(context)
        engine, self._x = self._engine, context.target
        self._held = Evidence()
        for query in context.query.earlier if earlier is None else earlier:
            self._repeat(query)
        self.ports_before = frozenset(engine.ports)

        self._add_compilation()
        if not engine.ports:
            self._add("The ports", self._start)
        changes = self._changes(context.evidence)
        few = len(changes) <= _MOST_ABSORPTIONS
        for names in [[name] for name in changes] if few else [changes]:
            ports = dict.fromkeys(engine.ports, PortState.EMPTIED)
            for name in names:
                engine.set_finding(self.network.index(name), context.evidence.get(name))
            ports |= dict.fromkeys(engine.ports, PortState.REUSED)
            self._add("Evidence", partial(self._change, names, ports))

        self.plan = plan = engine.plan(self._x)
        self._kept = dict.fromkeys(engine.ports, PortState.REUSED)
        self._reused = engine.ports_towards([self._x]) & engine.ports.keys()
        self.sent, self._messages = list(plan.sent), {**engine.ports, **plan.sent}
        self._costs = running_costs(plan.steps)
        self._add("The pivot", self._pivot)
        if plan.reused:
            self._add("Reuse", self._reuse)
        self._add_sending("Send", range(len(self.sent)))
        self._add("At the pivot", self._marginalise)
        self._add("Normalise", self._normalise)

    def _repeat(self, query: EarlierQuery) -> None:
        """A message is an expression, so an earlier query fills ports without any arithmetic."""
        checkpoint()
        engine = self._engine
        try:
            network, evidence = compile_model(self.context.model, query.evidence)
        except ImpossibleEvidence:
            return
        if network.nodes != self.network.nodes:  # Another intervention or strategy: other tables.
            return
        engine.set_evidence(evidence)
        self._held = evidence
        if query.sent != 0:
            sent = engine.plan(network.index(query.target)).sent
            engine.ports.update(islice(sent.items(), query.sent))

    def _changes(self, evidence: Evidence) -> list[str]:
        held = self._held
        return [name for name in {**held, **evidence} if held.get(name) != evidence.get(name)]

    def _start(self) -> Moment:
        sentence = (
            f"Each clique has a port for the message from each neighbour, "
            f"and all {2 * len(self._tree.edges):,} are empty."
            if self._tree.edges
            else "The tree is a single clique, so it has no ports."
        )
        return self._moment(Caption("The ports", sentence), TreePicture(ports={}))

    def _change(self, names: Sequence[str], ports: Mapping[Port, PortState]) -> Moment:
        variables, findings = list(map(self.network.index, names)), self.context.findings
        homes = frozenset(self._tree.home[v] for v in variables)
        where = listed(map(clique_name, sorted(homes)))
        if len(names) > 1:
            sentence = f"{len(names):,} findings change, in {where}"
        elif names[0] in self.context.evidence:
            sentence = f"{where} absorbs {listed(self.context.described(names))}"
        else:
            sentence = f"{where} gives up its finding on {self._notation.label(names[0])}"
        if ports:
            lost = sum(state is PortState.EMPTIED for state in ports.values())
            sentence += (
                f", which empties {plural(lost, 'port')} pointing away from it "
                f"and spares {plural(len(ports) - lost, 'message')}"
            )
        terms = [
            self._notation.source(findings.finding(v)) for v in variables if v in findings.weights
        ]
        formula = (series(term.name for term in terms), f" → {where}") if terms else ()
        picture = TreePicture(lit=homes, ports=ports, focus=homes)
        caption = Caption("Evidence", f"{sentence}.", formula)
        return self._moment(caption, picture, terms, lit=frozenset(names))

    def _pivot(self) -> Moment:
        pivot, target = self.plan.pivot, self._notation.label(self._x)
        sentence = (
            f"{clique_name(pivot)}, a smallest clique that holds {target}, is the pivot, "
            "and collects a message from each neighbour."
        )
        members = self._notation.set_of(self._tree.cliques[pivot])
        formula = (f"{escape(target)} ∈ {clique_name(pivot)} = ", *members)
        return self._moment(Caption("The pivot", sentence, formula), self._ports_after(0))

    def _reuse(self) -> Moment:
        ports = self.plan.reused
        sentence = (
            f"Collection stops at {plural(len(ports), 'full port')}, so it reuses "
            f"{plural(len(self._reused), 'message')} and has {len(self.sent):,} to send."
        )
        terms = list(map(self._message, ports))
        picture = replace(self._ports_after(0), lit_edges=frozenset(self._reused))
        formula = (series(term.name for term in terms),)
        return self._moment(Caption("Reuse", sentence, formula), picture, terms)

    def _marginalise(self) -> Moment:
        final = self.plan.final
        made, taken = self._notation.made("g", final.result), self._inputs(final, self.plan.pivot)
        sentence = (
            f"The pivot multiplies its {plural(len(taken), 'factor')}, messages included, "
            f"and sums out all but {self._notation.label(self._x)}: {operations(final)}."
        )
        caption = Caption("At the pivot", sentence, self._notation.equation(made, taken))
        return self._ending(caption, [made, *taken])

    def _normalise(self) -> Moment:
        made = self._notation.made("g", self.plan.final.result)
        sentence = (
            "Dividing by the total gives the posterior, and the messages stay in their ports."
        )
        caption = Caption("Normalise", sentence, self._notation.normalisation(self._x, made))
        return self._ending(caption, [self._notation.posterior(self._x, made.factor), made])

    def _ending(self, caption: Caption, terms: Sequence[Term]) -> Moment:
        done = len(self.sent)
        return self._moment(caption, self._ports_after(done), terms, done=done + 1)

    def _ports_after(self, sent: int) -> TreePicture:
        pivot = frozenset([self.plan.pivot])
        ports = self._kept | dict.fromkeys(self.sent[:sent], PortState.FRESH)
        return TreePicture(pivot, ports=ports, tags=dict.fromkeys(pivot, "pivot"), focus=pivot)
