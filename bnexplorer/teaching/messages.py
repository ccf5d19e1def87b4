"""What the two walks that pass messages have in common."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from bnexplorer.graphs.clique_tree import clique_name
from bnexplorer.inference.core.factor import Factor, Source
from bnexplorer.inference.core.steps import Step
from bnexplorer.inference.ctp import CliqueTreePropagation, Message, Port
from bnexplorer.model.display import plural
from bnexplorer.teaching.frames import Caption, Frame, NetworkPicture, TreePicture, Variables
from bnexplorer.teaching.notation import (
    Term,
    cost_so_far,
    listed,
    operations,
    port_name,
    running_costs,
)
from bnexplorer.teaching.walk import Moment, Walk, WalkContext


class MessageWalk(Walk):
    def __init__(self, context: WalkContext) -> None:
        super().__init__(context)
        self._tree = context.tree
        self._engine = CliqueTreePropagation(self.network, context.budget, self._tree)
        self.sent: list[Port] = []
        """The messages that the walk sends, in order."""
        self._messages: dict[Port, Message] = {}
        self._sending_step: dict[Port, int] = {}
        self._costs = running_costs([])

    def message(self, port: Port, step: int) -> Term | None:
        held = port in self._messages and self._sending_step.get(port, 0) <= step
        return self._message(port) if held else None

    def _ports_after(self, sent: int) -> TreePicture:
        """The tree once so many messages have been sent."""
        raise NotImplementedError

    def _add_sending(self, chapter: str, numbers: range) -> None:
        for i in numbers:
            self._sending_step[self.sent[i]] = len(self.steps)
            self._add(chapter, partial(self._send, chapter, i))

    def _send(self, heading: str, i: int) -> Moment:
        sender, receiver = port = self.sent[i]
        step = self._messages[port].step
        made, taken = self._message(port), self._inputs(step, sender, receiver)
        sentence = (
            f"{clique_name(sender)} takes {plural(len(taken), 'factor')}, "
            f"sums out {listed(self._notation.labels(step.summed))}, "
            f"and sends the result to {clique_name(receiver)}: {operations(step)}."
        )
        picture = replace(
            self._ports_after(i + 1),
            lit=frozenset([sender]),
            lit_edges=frozenset([port]),
            travelling=port,
            focus=frozenset(port),
        )
        caption = Caption(heading, sentence, self._notation.equation(made, taken))
        lit = self._named(self._tree.cliques[sender])
        return self._moment(caption, picture, [made, *taken], done=i + 1, lit=lit)

    def _message(self, port: Port, as_used: Factor | None = None) -> Term:
        """As it was sent, or as its receiver uses it, with more observations instantiated."""
        step, instantiated = self._messages[port]
        variables = instantiated | step.result.variables
        return self._notation.made(f"m[{port_name(port)}]", as_used or step.result, variables)

    def _inputs(self, step: Step, clique: int, receiver: int | None = None) -> list[Term]:
        """The clique's own factors, then the messages from all its neighbours but the receiver."""
        senders = [c for c in self._tree.neighbours[clique] if c != receiver]
        own = step.inputs[: len(step.inputs) - len(senders)]
        sources = [self._notation.source(factor) for factor in own if isinstance(factor, Source)]
        held = zip(senders, step.inputs[len(own) :], strict=True)
        return [*sources, *(self._message((sender, clique), factor) for sender, factor in held)]

    def _moment(
        self,
        caption: Caption,
        picture: TreePicture,
        terms: Sequence[Term] = (),
        done: int = 0,
        lit: Variables = frozenset(),
    ) -> Moment:
        """`done` counts the messages sent, and then the steps that follow them."""
        sent, spent = min(done, len(self.sent)), self._costs[done]
        focus = lit or self._named(chain(*(self._tree.cliques[c] for c in picture.focus)))
        frame = Frame(
            (caption,),
            (NetworkPicture(dispensable=True, lit=lit, focus=focus), picture),
            tally=f"Sent: {sent:,} of {len(self.sent):,}  ·  {cost_so_far(spent, self._costs[-1])}",
            spent=spent,
            sent=sent,
        )
        return Moment(frame, terms)
