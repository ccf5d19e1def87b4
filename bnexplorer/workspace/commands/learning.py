"""Attaching data to the work, and taking a learned network in place of the open one."""

from dataclasses import replace

from bnexplorer.model import Case, Evidence, Network
from bnexplorer.model.data_source import DataSource
from bnexplorer.model.lesson import Lesson
from bnexplorer.workspace.commands.exploring import Edit
from bnexplorer.workspace.state import State


def set_data(state: State, source: DataSource | None, label: str) -> Edit:
    return Edit(label, replace(state, data=source))


def adopt_tables(state: State, learned: Network, source: DataSource | None) -> Edit:
    """The network has the open one's variables and arcs. Its new tables replace any drafts."""
    drafts = {
        variable: rows
        for variable, rows in state.drafts.items()
        if learned.node(variable).local == state.network.node(variable).local
    }
    return Edit("learn the tables", replace(state, network=learned, drafts=drafts, data=source))


def adopt_structure(state: State, learned: Network, source: DataSource | None) -> Edit:
    """Findings, cases, targets and a lesson stay, as far as their variables do. Not the layout."""
    old = state.network

    def stays(variable: str) -> bool:
        in_both = variable in learned and variable in old
        return in_both and learned.node(variable).variable == old.node(variable).variable

    def if_staying(variable: str | None) -> str | None:
        return variable if variable and stays(variable) else None

    def kept(evidence: Evidence) -> Evidence:
        return Evidence(item for item in evidence.items() if stays(item[0]))

    network = replace(
        learned, name=old.name, description=old.description, annotation=old.annotation
    )
    pages = tuple(page.with_evidence(kept(page.evidence)) for page in state.lesson.pages)
    after = State(
        network,
        evidence=kept(state.evidence),
        target=if_staying(state.target),
        pinned=tuple(filter(stays, state.pinned)),
        notes=state.notes,
        cases=tuple(Case(case.name, kept(case.evidence)) for case in state.cases),
        data=source,
        lesson=Lesson(state.lesson.title, pages).renamed(if_staying),
        own_ordering=state.own_ordering.renamed(if_staying),
    )
    return Edit("learn the network", after)


def enter_case(state: State, evidence: Evidence, target: str, name: str) -> Edit:
    """A case from the data, with the variable that was predicted in it as the target."""
    state.network.check(evidence)
    return Edit(f"enter {name}", replace(state, evidence=evidence, target=target))
