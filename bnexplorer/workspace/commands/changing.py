"""Applying a change of the network to the whole state, and saying what the change removed."""

from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from typing import Concatenate, ParamSpec

from bnexplorer.model import BNExplorerError, Case, InvalidNetwork, Network, Node
from bnexplorer.model.ancestry import ancestral_set
from bnexplorer.model.display import plural
from bnexplorer.model.editing.families import parts_of
from bnexplorer.model.evidence import describe_finding
from bnexplorer.model.lesson import Lesson, LessonPage
from bnexplorer.model.local.base import MAX_ENTRIES
from bnexplorer.workspace.commands.exploring import Edit, Positions
from bnexplorer.workspace.state import StaleIntervals, State

P = ParamSpec("P")

FINDINGS_LISTED = 5


def edited(
    state: State,
    change: Callable[Concatenate[Network, P], Network],
    *args: P.args,
    **kwargs: P.kwargs,
) -> State:
    """The findings, cases and lesson pages go through the change as cases of the network."""
    own = len(state.network.cases)
    laden = state.network.revised(cases=(*state.network.cases, *_all_cases(state)))
    changed = change(laden, *args, **kwargs)
    current, *others = changed.cases[own:]
    cases, scenes = others[: len(state.cases)], others[len(state.cases) :]
    state = replace(
        state,
        network=changed.revised(cases=changed.cases[:own]),
        cases=tuple(cases),
        lesson=_with_scenes(state, scenes),
    )
    if state.aside:
        return replace(state, aside=state.aside._replace(evidence=current.evidence))
    return replace(state, evidence=current.evidence)


def redefined(
    state: State,
    change: Callable[Concatenate[Network, P], Network],
    *args: P.args,
    **kwargs: P.kwargs,
) -> State:
    """As `edited`, for a change of probabilities: the intervals of equations are to follow."""
    before, after = set(map(id, state.network.nodes)), edited(state, change, *args, **kwargs)
    if after.network.nodes != state.network.nodes:
        changed = {node.name for node in after.network.nodes if id(node) not in before}
        after = with_stale_intervals(after, changed)
    if sum(node.local.entries for node in after.network.nodes) > MAX_ENTRIES:
        raise InvalidNetwork(f"The tables would have more than {MAX_ENTRIES:,} entries in all.")
    return after if after.structure == state.structure else replace(after, ordering=None)


def with_stale_intervals(state: State, changed: Set[str], anew: Set[str] = frozenset()) -> State:
    """Note that these variables have changed, if an equation may depend on one of them."""
    network = state.network
    equations = [v for v, node in enumerate(network.nodes) if node.local.discretised]
    causes = (network.variables[v] for v in ancestral_set(network, equations))
    if not equations or (not network.is_dynamic and changed.isdisjoint(causes)):
        return state
    old = state.stale_intervals or StaleIntervals()
    return replace(state, stale_intervals=StaleIntervals(old.changed | changed, old.anew | anew))


def preserve_positions(state: State, laid_out: Positions, command: Callable[[State], Edit]) -> Edit:
    """The command's edit. If it changes the structure, every node stays where it is drawn."""
    edit = command(replace(state, positions={**laid_out, **state.positions}))
    if edit.state.structure == state.structure:
        return Edit(edit.label, replace(edit.state, positions=state.positions))
    return edit


def losses(before: State, after: State) -> list[str]:
    """The findings, definitions and typed rows that an edit removed, a phrase each."""
    lost = [
        describe_finding(before.network, name, finding)
        + (f" in the case {old.name!r}" if old.name else "")
        for old, new in zip(_all_cases(before), _all_cases(after), strict=False)
        if len(new.evidence) < len(old.evidence)
        for name, finding in old.evidence.items()
        if name not in new.evidence and name.removesuffix("[0]") not in new.evidence
    ]
    more = f" and {len(lost) - FINDINGS_LISTED:,} more" * (len(lost) > FINDINGS_LISTED)
    noun = "finding" if len(lost) == 1 else "findings"
    phrases = [f"the {noun} {', '.join(lost[:FINDINGS_LISTED])}{more}"] if lost else []
    kept = set(map(id, after.network.nodes))
    for old in before.network.nodes:
        if id(old) not in kept and old.name in after.network:
            new = after.network.node(old.name)
            fewer = len(before.drafts.get(old.name, ())) - len(after.drafts.get(old.name, ()))
            phrases += _node_losses(old, new, fewer)
    return phrases


def _node_losses(old: Node, new: Node, fewer_drafts: int) -> list[str]:
    phrases = []
    if type(old.local) is not type(new.local) and not old.local.unfilled:
        phrases.append(f"the {old.local.name} definition of {old.label}")
    if old.transitions and not new.temporal:
        phrases.append(f"the later slices' tables of {old.label}")
    if fewer_drafts > 0 and _outline(old) != _outline(new):
        phrases.append(f"{plural(fewer_drafts, 'unfinished row')} of {old.label}")
    return phrases


def _outline(node: Node) -> list[object]:
    return [(type(part.local), len(part.local.probability_rows())) for part in parts_of(node)]


def _all_cases(state: State) -> tuple[Case, ...]:
    pages = (Case(f"Page {n + 1} of the lesson", p.evidence) for n, p in _fitting_pages(state))
    return (Case("", state.aside.evidence if state.aside else state.evidence), *state.cases, *pages)


def _fitting_pages(state: State) -> Iterator[tuple[int, LessonPage]]:
    """The lesson's pages, but for any whose findings no longer fit the network."""
    for number, page in enumerate(state.lesson.pages):
        with suppress(BNExplorerError):
            state.network.check(page.evidence)
            yield number, page


def _with_scenes(state: State, scenes: Sequence[Case]) -> Lesson:
    pages = list(state.lesson.pages)
    for (number, page), scene in zip(_fitting_pages(state), scenes, strict=True):
        pages[number] = page.with_evidence(scene.evidence)
    return Lesson(state.lesson.title, tuple(pages))
