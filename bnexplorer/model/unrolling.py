"""A dynamic network's nodes, repeated for a number of time slices."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bnexplorer.model.errors import InvalidNetwork
from bnexplorer.model.local import WeightedSum
from bnexplorer.model.node import LaggedParent, Node, Transition
from bnexplorer.model.progress import checkpoint

MAX_UNROLLED_NODES = 1_000_000

_SLICED = re.compile(r"(.+)\[(0|[1-9]\d*)\]", re.DOTALL)


def in_slice(variable: str, time: int) -> str:
    return f"{variable}[{time}]"


def split_slice(variable: str) -> tuple[str, int | None]:
    """The two halves of a name such as "Rain[3]". Any other name has no slice."""
    match = _SLICED.fullmatch(variable)
    return (match[1], int(match[2])) if match else (variable, None)


def unrolled_nodes(nodes: Sequence[Node], slices: int) -> Iterator[Node]:
    """The static nodes, then each slice. A static child of a temporal node reads the last slice."""
    temporal = {node.name for node in nodes if node.temporal}
    most = MAX_UNROLLED_NODES // max(len(temporal), 1)
    if not 1 <= slices <= most:
        raise InvalidNetwork(f"This network unrolls to between 1 and {most:,} slices.")

    def named(parents: Sequence[LaggedParent], time: int) -> tuple[str, ...]:
        return tuple(in_slice(p, time - lag) if p in temporal else p for p, lag in parents)

    for node in nodes:
        if node.temporal:
            continue
        if isinstance(node.local, WeightedSum):  # A total over time counts every slice.
            terms = {
                name: weight
                for parent, weight in zip(node.parents, node.local.weights, strict=True)
                for time in range(slices)
                for name in named([LaggedParent(parent)], time)
            }
            yield replace(node, parents=tuple(terms), local=WeightedSum(tuple(terms.values())))
        else:
            yield replace(node, parents=named(node.initial.parents, slices - 1))
    for time in range(slices):
        checkpoint()
        for node in nodes:
            if node.temporal:
                applying = (t for t in reversed(node.transitions) if t.order <= time)
                transition = next(applying, None) or node.initial
                yield _copy_in_slice(node, time, named(transition.parents, time), transition)


def _copy_in_slice(node: Node, time: int, parents: tuple[str, ...], transition: Transition) -> Node:
    """Unlike `replace`, this shares the table among the slices and does not check it again."""
    copy = object.__new__(Node)
    vars(copy).update(
        node.__getstate__(),
        name=in_slice(node.name, time),
        title=node.title and in_slice(node.title, time),
        parents=parents,
        local=transition.local,
        position=None,
        temporal=False,
        transitions=(),
    )
    return copy
