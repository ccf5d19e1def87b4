"""ProbModelXML, the format of OpenMarkov."""

from xml.etree.ElementTree import Element

import numpy as np

from bnexplorer.formats import markup
from bnexplorer.formats.builder import Builder, Layout, Variable, unsupported
from bnexplorer.formats.markup import attribute, numbers_of, text_of
from bnexplorer.formats.numbers import parse_position
from bnexplorer.model import FormatError, Network

_TAKES_HIGHEST = {
    "OR / MAX": True,
    "GeneralizedMax": True,
    "AND / MIN": False,
    "GeneralizedMin": False,
}


def recognise(text: str) -> bool:
    return markup.root_tag(text) == "probmodelxml"


def read(text: str) -> Network:
    root = markup.parse(text)
    networks = root.findall("probnet")
    if len(networks) != 1:
        raise FormatError(f"The file holds {len(networks)} networks, not one.")
    [network] = networks
    if (kind := attribute(network, "type")) != "BayesianNetwork":
        raise FormatError(f"The model is of type {kind!r}, not a Bayesian network.")
    builder = Builder()
    builder.description = text_of(network, "comment")
    for element in network.findall("variables/variable"):
        builder.declare(_variable(element))
    arcs = set()
    for potential in network.findall("potentials/potential"):
        child, *parents = _names(potential, "variables[1]/variable") or [""]
        _read_potential(potential, child, parents, builder)
        arcs |= {(parent, child) for parent in parents}
    for link in network.findall("links/link"):
        if len(arc := tuple(_names(link, "variable"))) == 2 and arc not in arcs:
            builder.repairs.append(
                f"The arc from {arc[0]!r} to {arc[1]!r} was left out: no table depends on it."
            )
    for number, case in enumerate(root.findall("evidence/evidencecase"), 1):
        findings = {attribute(e, "variable"): attribute(e, "state") for e in case.iter("finding")}
        builder.add_case(f"Case {number}", findings)
    return builder.build()


def _names(element: Element, path: str) -> list[str]:
    return [attribute(found, "name") for found in element.findall(path)]


def _variable(element: Element) -> Variable:
    name = attribute(element, "name")
    if (role := element.get("role", "chance")) != "chance":
        raise unsupported(name, f"a {role} node")
    if element.get("type") == "numeric":
        raise unsupported(name, "a continuous variable")
    if "timeslice" in element.attrib:
        raise unsupported(name, "a dynamic node")
    place = next(element.iter("coordinates"), Element("coordinates"))
    return Variable(
        name,
        _names(element, "states/state"),
        description=text_of(element, "comment"),
        position=parse_position(f"{place.get('x')} {place.get('y')}"),
    )


def _read_potential(potential: Element, child: str, parents: list[str], builder: Builder) -> None:
    match attribute(potential, "type"):
        case "Table" | "ProbTable":
            entries = numbers_of(potential, "values")
            builder.add_table(child, parents, entries, Layout.REVERSED_PARENTS_THEN_CHILD)
        case "Uniform":
            builder.add_uniform(child, parents)
        case "ICIModel":
            _read_noisy_gate(potential, child, parents, builder)
        case other:
            raise FormatError(f"{child!r} has a {other!r} potential, which is not a table.")


def _read_noisy_gate(potential: Element, child: str, parents: list[str], builder: Builder) -> None:
    if (model := text_of(potential, "model")) not in _TAKES_HIGHEST:
        raise FormatError(f"{child!r} has a {model!r} model; only OR, MAX, AND and MIN are read.")
    highest = _TAKES_HIGHEST[model]
    parts = potential.findall("subpotentials/potential")
    effects = {
        tuple(_names(part, "variables/variable")[1:]): numbers_of(part, "values") for part in parts
    }
    if len(effects) < len(parts) or effects.keys() - {()} != {(parent,) for parent in parents}:
        raise FormatError(f"The model of {child!r} needs exactly one table for each parent.")
    no_leak = np.zeros(len(builder.states(child)))
    no_leak[0 if highest else -1] = 1
    causes = [(parent, effects[parent,]) for parent in parents]
    builder.add_noisy_gate(child, causes, effects.get((), no_leak), highest=highest)
