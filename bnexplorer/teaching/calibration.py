"""The walk through full calibration: section 10.2.2 of Koller and Friedman (2009)."""

from dataclasses import replace
from functools import partial
from html import escape

from bnexplorer.graphs.clique_tree import clique_name
from bnexplorer.inference.core.factor import marginal, sum_product
from bnexplorer.inference.core.steps import Step
from bnexplorer.model.display import plural
from bnexplorer.model.progress import checkpoint
from bnexplorer.teaching.frames import Caption, PortState, TreePicture
from bnexplorer.teaching.messages import MessageWalk
from bnexplorer.teaching.notation import (
    Term,
    arguments,
    listed,
    product_of,
    running_costs,
    subscript,
)
from bnexplorer.teaching.walk import Moment, WalkContext


class CalibrationWalk(MessageWalk):
    """The root is the target's pivot. With no target to ask about, the walk ends at agreement."""

    def __init__(self, context: WalkContext) -> None:
        super().__init__(context)
        engine, tree, target = self._engine, self._tree, context.query.target
        engine.set_evidence(context.evidence)
        x = None if target is None else self.network.index(target)
        self._root = 0 if x is None else engine.pivot(x)

        # Asking each clique in turn, outwards from the root, sends the messages of both passes.
        self._beliefs: dict[int, Step] = {}
        outwards = [self._root]
        for clique in outwards:
            checkpoint()
            plan = engine.plan_at(clique, tree.cliques[clique])
            engine.ports.update(plan.sent)
            self._beliefs[clique] = plan.final
            outwards += [c for c in tree.neighbours[clique] if c not in self._beliefs]
        self.sent, self._messages = list(engine.ports), engine.ports
        sending = [message.step for message in engine.ports.values()]
        self._costs = running_costs([*sending, *self._beliefs.values()])

        self._all_done, edges = len(self._costs) - 1, len(tree.edges)
        self._add_compilation()
        self._add("The root", self._start)
        self._add_sending("Collect", range(edges))
        self._add_sending("Distribute", range(edges, 2 * edges))
        self._add("Clique beliefs", *(partial(self._belief, *p) for p in enumerate(self._beliefs)))
        self._add("Neighbours agree", *(partial(self._agree, *port) for port in self.sent[edges:]))
        if x is not None and context.findings.certain(x) is None:
            self._add("Any posterior", partial(self._posterior, x))

    def _start(self) -> Moment:
        messages = plural(len(self.sent), "message")
        sentence = (
            f"Calibration sends {messages}, one each way on every edge: first towards the root, "
            f"{clique_name(self._root)}, and then away from it."
        )
        if self.context.query.evidence:
            findings, home = self.context.query.evidence, self._tree.home
            placed = (
                f"{finding} in {clique_name(home[self.network.index(name)])}"
                for name, finding in zip(findings, self.context.described(), strict=True)
            )
            sentence += f" Each finding is absorbed in one clique: {listed(placed)}."
        return self._moment(Caption("The root", sentence), self._ports_after(0))

    def _belief(self, place: int, clique: int) -> Moment:
        made, taken = self._belief_term(clique), self._inputs(self._beliefs[clique], clique)
        unobserved = arguments(self._notation.labels(made.factor.variables))
        sentence = f"{clique_name(clique)} multiplies its own factors by all its messages. " + (
            f"This belief is proportional to P({unobserved}{' | e' * bool(self.context.evidence)})."
            if unobserved
            else "All its variables are known, so this belief is one number."
        )
        lit = frozenset([clique])
        picture = replace(self._ports_after(len(self.sent)), lit=lit, focus=lit)
        caption = Caption("Clique beliefs", sentence, self._notation.equation(made, taken))
        variables = self._named(self._tree.cliques[clique])
        return self._moment(caption, picture, [made, *taken], len(self.sent) + place + 1, variables)

    def _agree(self, a: int, b: int) -> Moment:
        notation, findings = self._notation, self.context.findings
        separator = self._tree.separator(a, b)
        observed = sorted(separator & findings.observed.keys())
        unobserved, messages = separator.difference(observed), []
        for port in (a, b), (b, a):
            message = self._messages[port].step.result
            picks = [findings.finding(v) for v in observed if v in message.variables]
            instantiated = sum_product([message, *picks], unobserved, self.network.sizes)
            messages.append(self._message(port, instantiated))
        product = sum_product([term.factor for term in messages], unobserved, self.network.sizes)
        belief = notation.made(f"μ[{clique_name(a)}, {clique_name(b)}]", product, observed)
        formula, sums = (f"{escape(belief.name)} = ", *product_of(messages)), []
        for clique in (a, b):
            whole, symbol = self._beliefs[clique].result, f"β{subscript(clique + 1)}"
            formula += (" = ", *notation.sum_over(whole.variables - separator), symbol)
            sums.append(Term(f"{symbol}, summed to the separator", marginal(whole, separator)))
        sentence = (
            f"Summed down to their separator, the beliefs of {clique_name(a)} and {clique_name(b)} "
            "give the same table: the separator's belief, the product of its two messages."
        )
        pair = frozenset([a, b])
        picture = replace(
            self._ports_after(len(self.sent)), lit=pair, focus=pair, lit_edges=frozenset([(a, b)])
        )
        caption = Caption("Neighbours agree", sentence, formula)
        return self._moment(
            caption, picture, [belief, *sums], self._all_done, self._named(separator)
        )

    def _posterior(self, x: int) -> Moment:
        belief = self._belief_term(self._root)
        sentence = (
            "Every posterior can now be read from any clique that holds its variable, "
            "with no more messages."
        )
        formula = self._notation.proportion(x, belief.factor.variables - {x}, [belief])
        terms = [self._notation.posterior(x, marginal(belief.factor, {x})), belief]
        picture = self._ports_after(len(self.sent))
        return self._moment(
            Caption("Any posterior", sentence, formula), picture, terms, self._all_done
        )

    def _belief_term(self, clique: int) -> Term:
        observed = self._tree.cliques[clique] & self.context.findings.observed.keys()
        return self._notation.made(
            f"β{subscript(clique + 1)}", self._beliefs[clique].result, observed
        )

    def _ports_after(self, sent: int) -> TreePicture:
        root, ports = frozenset([self._root]), dict.fromkeys(self.sent[:sent], PortState.FRESH)
        return TreePicture(root, ports=ports, tags=dict.fromkeys(root, "root"), focus=root)
