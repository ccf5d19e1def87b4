"""The walk through variable elimination: section 3.1 of Zhang (1998)."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from html import escape
from itertools import chain

from bnexplorer.graphs.elimination import Heuristic
from bnexplorer.graphs.moral import interaction_graph, marriages
from bnexplorer.graphs.relevance import relevance
from bnexplorer.inference.core.factor import Factor, sum_product
from bnexplorer.inference.core.steps import OperationCount, count_operations
from bnexplorer.inference.ve import Elimination
from bnexplorer.model import TooLarge
from bnexplorer.model.display import format_count, plural
from bnexplorer.model.progress import checkpoint
from bnexplorer.teaching.frames import Caption, Frame, Listing, NetworkPicture
from bnexplorer.teaching.graphs import fill_in_by_step
from bnexplorer.teaching.notation import (
    Term,
    cost_so_far,
    counted,
    listed,
    operations,
    product_of,
    running_costs,
    subscript,
)
from bnexplorer.teaching.walk import Moment, Walk, WalkContext

SUMMARY = "The elimination table"
_SUMMARY_ROWS = 8
"""To a step, so that a clicker can page through a long table."""


def heuristic_plans(context: WalkContext, target: int) -> dict[Heuristic, Elimination | None]:
    """None stands for a plan that no memory could hold."""
    plans: dict[Heuristic, Elimination | None] = {}
    for heuristic in reversed(Heuristic):
        checkpoint()
        try:
            plans[heuristic] = context.ve(heuristic).plan(
                target, prune=context.query.ordering.prune
            )
        except TooLarge:
            plans[heuristic] = None
    return plans


class EliminationWalk(Walk):
    def __init__(self, context: WalkContext, first: Sequence[int]) -> None:
        super().__init__(context)
        network, notation = self.network, self._notation
        self._x, self._chosen = context.target, bool(first)
        self._prunes = context.query.ordering.prune
        self.plan = plan = context.ve().plan(self._x, first, prune=self._prunes)
        self._order = [network.variables[v] for v in plan.ordering.variables]
        self._costs = running_costs(plan.steps)
        graph = interaction_graph(factor.scope for factor in plan.factors)
        self._fill_in = fill_in_by_step(graph, plan.ordering)
        self._terms: dict[Factor, Term] = {f: notation.source(f) for f in plan.factors}
        for number, step in enumerate(plan.steps, 1):
            self._terms.setdefault(step.result, notation.made(f"τ{subscript(number)}", step.result))
        self._observed = frozenset(context.evidence.observed)
        self._start = self._first_picture()

        self._add_compilation()
        self._add("The factors", self._factors)
        self._add("Instantiate", self._instantiate)
        for i, name in enumerate(self._order):
            if len(plan.steps[i].inputs) > 1:
                self._add("Sum out", partial(self._product, i))
            self.eliminations[name] = len(self.steps)
            self._add("Sum out", partial(self._sum_out, i))
        self._add("Multiply", self._multiply)
        starts = range(0, len(self._order), _SUMMARY_ROWS)
        self._add(SUMMARY, *(partial(self._summarise, start) for start in starts))
        self._add("Normalise", self._normalise)

    def summary(self) -> Listing:
        """The table of Koller and Friedman (2009), section 9.3.1, with the cost of each step."""
        rows = []
        for i, step in enumerate(self.plan.steps):
            eliminated = self._order[i : i + 1]
            if eliminated or len(step.inputs) > 1:
                rows.append(
                    (
                        f"{i + 1:,}",
                        "".join(self._notation.labels(eliminated)),
                        ", ".join(self._terms[factor].name for factor in step.inputs),
                        ", ".join(self._notation.labels(step.scope)),
                        self._terms[step.result].name,
                        format_count(step.multiplications),
                        format_count(step.additions),
                    )
                )
        headers = "Step", "Variable", "Factors used", "Scope", "New factor", "Mult.", "Add."
        return Listing(self._notation.query(self._x), headers, tuple(rows), 5)

    def _first_picture(self) -> NetworkPicture:
        married = self._edges(marriages(self.network, (f.variable for f in self.plan.factors)))
        picture = NetworkPicture(directed=False, marriages=married)
        if not self._prunes:
            return picture
        found = relevance(self.network, self.network.variables[self._x], self.context.evidence)
        left = found.kept - found.idle_findings
        return replace(
            picture,
            places=self.context.close_up(left),
            barren=found.barren,
            separated=found.separated,
            faded=found.barren | found.separated | found.idle_findings,
            focus=left,
        )

    def _factors(self) -> Moment:
        notation, factors = self._notation, self.plan.factors
        terms = list(map(notation.uninstantiated, factors))
        dropped = [plural(len(self._start.faded), "variable")] * bool(self._start.faded)
        # Proposition 2: with no unobserved parent left, an observed node's table is a constant.
        bare = self._observed - self._start.faded - self._named(f.variable for f in factors)
        if bare:
            tables = "tables" if len(bare) > 1 else "table"
            dropped.append(f"the {tables} of {listed(notation.labels(bare))}")
        start = f"Pruning drops {listed(dropped)}, and leaves"
        if not self._prunes:
            start = "Without pruning, we have"
        sentence = f"{start} a list of {plural(len(terms), 'factor')}."
        return self._moment(Caption("The factors", sentence, product_of(terms)), self._start, terms)

    def _instantiate(self) -> Moment:
        seen = [name for name in self.context.evidence.observed if name not in self._start.faded]
        terms = [self._terms[factor] for factor in self.plan.factors]
        formula = self._notation.proportion(self._x, self.plan.ordering.variables, terms)
        parents, variables = self.network.parents, set(map(self.network.index, seen))
        sliced = [
            self._terms[f]
            for f in self.plan.factors
            if not (f.is_finding or variables.isdisjoint((f.variable, *parents[f.variable])))
        ]
        sentence = (
            f"Each factor keeps only its entries for {listed(self.context.described(seen))}, "
            f"which shrinks {plural(len(sliced), 'table')}."
            if seen
            else "No factor mentions an observed variable, so each stays as it is."
        )
        lit = frozenset(seen)
        cut = self._edges_at(lit, self._start.marriages)
        picture = replace(self._start, lit=lit, faded_edges=cut)
        return self._moment(Caption("Instantiate", sentence, formula), picture, sliced)

    def _product(self, i: int) -> Moment:
        step, made = self.plan.steps[i], self._product_term(i)
        taken, cells = [self._terms[f] for f in step.inputs], format_count(step.product_cells)
        sentence = (
            f"{self._notation.label(self._order[i])} is in {len(taken):,} factors. Their product "
            f"has {cells} cells, and takes {len(taken) - 1:,} × {cells} = "
            f"{counted(step.multiplications, 'multiplication')}."
        )
        caption = Caption(
            f"Step {i + 1:,}: multiply", sentence, self._notation.equation(made, taken)
        )
        picture = replace(self._eliminating(i), fill_in=self._after(i).fill_in)
        spent = count_operations([self._costs[i], OperationCount(step.multiplications)])
        return self._moment(caption, picture, [made, *taken], i + 1, spent)

    def _sum_out(self, i: int) -> Moment:
        step, added = self.plan.steps[i], self._fill_in[i]
        made, taken = self._terms[step.result], self._product_term(i)
        source = "the product" if len(step.inputs) > 1 else "its one factor"
        sentence = (
            f"Summing {self._notation.label(self._order[i])} out of {source} leaves "
            f"{counted(step.result.cells, 'cell')}, and takes {format_count(step.product_cells)} − "
            f"{format_count(step.result.cells)} = {counted(step.additions, 'addition')}."
            + f" It adds {plural(len(added), 'fill-in edge')}."
            * bool(added)
        )
        formula = self._notation.equation(made, [self._terms[f] for f in step.inputs])
        caption = Caption(f"Step {i + 1:,}: sum out", sentence, formula)
        moment = self._moment(caption, self._eliminating(i), [made, taken], i + 1)
        listings = (self._comparison,) if self._chosen else ()
        return moment._replace(frame=replace(moment.frame, listings=listings))

    def _multiply(self) -> Moment:
        step, target = self.plan.steps[-1], self._notation.label(self._x)
        made, taken = self._terms[step.result], [self._terms[f] for f in step.inputs]
        if len(taken) == 1:
            sentence = f"One factor remains, and it is a function of {target} alone."
            return self._ending(Caption("Multiply", sentence, (escape(made.name),)), [made])
        sentence = (
            f"The {len(taken):,} factors that remain make one of {target} alone, "
            f"in {counted(step.multiplications, 'multiplication')}."
        )
        formula = self._notation.equation(made, taken)
        return self._ending(Caption("Multiply", sentence, formula), [made, *taken])

    def _summarise(self, start: int) -> Moment:
        ordering = self.plan.ordering
        sentence = (
            f"Induced width: {ordering.width}. Largest product: "
            f"{counted(max(ordering.table_sizes), 'cell')}. In all: {operations(self._costs[-1])}."
        )
        frame = self._ending(Caption(SUMMARY, sentence), ()).frame
        table, end = self.summary(), start + _SUMMARY_ROWS
        last = end >= len(self._order)
        part = table._replace(rows=table.rows[start : None if last else end])
        listings = (part, self._comparison) if last else (part,)
        return Moment(replace(frame, pictures=(), listings=listings))

    def _normalise(self) -> Moment:
        made = self._terms[self.plan.result]
        sentence = "Dividing by the total gives the posterior."
        caption = Caption("Normalise", sentence, self._notation.normalisation(self._x, made))
        return self._ending(caption, [self._notation.posterior(self._x, made.factor), made])

    def _product_term(self, i: int) -> Term:
        step = self.plan.steps[i]
        if len(step.inputs) == 1:
            return self._terms[step.inputs[0]]
        product = sum_product(step.inputs, step.scope, self.network.sizes)
        return self._notation.made(f"ψ{subscript(i + 1)}", product)

    def _eliminating(self, i: int) -> NetworkPicture:
        name, after = self._order[i], self._after(i + 1)
        near = self._named(self.plan.ordering.neighbours[i])
        return replace(
            after,
            lit=frozenset([name]),
            faded=after.faded - {name},
            lit_edges=frozenset((name, other) for other in near),
            focus=near | {name},
        )

    def _ending(self, caption: Caption, terms: Sequence[Term]) -> Moment:
        target = self._named([self._x])
        picture = replace(self._after(len(self._order)), lit=target, focus=target)
        return self._moment(caption, picture, terms, len(self.plan.steps))

    def _after(self, done: int) -> NetworkPicture:
        return replace(
            self._start,
            faded=self._start.faded.union(self._observed, self._order[:done]),
            fill_in=self._edges(chain(*self._fill_in[:done])),
            tags={name: f"{place:,}" for place, name in enumerate(self._order[:done], 1)},
        )

    def _moment(
        self,
        caption: Caption,
        picture: NetworkPicture,
        terms: Sequence[Term],
        done: int = 0,
        spent: OperationCount | None = None,
    ) -> Moment:
        spent = spent or self._costs[done]
        frame = Frame(
            (caption,),
            (picture,),
            tally=cost_so_far(spent, self._costs[-1]),
            spent=spent,
            eliminated=tuple(self._order[:done]),
            choices=frozenset(self._order[done:]),
        )
        return Moment(frame, terms)

    @cached_property
    def _comparison(self) -> Listing:
        plans: dict[str, Elimination | None] = {"This ordering": self.plan} if self._chosen else {}
        plans |= {h.label: plan for h, plan in heuristic_plans(self.context, self._x).items()}
        rows = tuple(
            (name, *map(format_count, count_operations(plan.steps)), str(plan.ordering.width))
            if plan
            else (name, "too large", "", "")
            for name, plan in plans.items()
        )
        return Listing("Orderings compared", ("", "Mult.", "Add.", "Width"), rows)
