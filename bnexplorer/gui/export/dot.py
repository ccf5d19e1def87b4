"""A figure in Graphviz's DOT language. `dot` lays it out afresh; `neato -n` keeps the positions."""

from collections.abc import Iterator
from html import escape

from bnexplorer.graphs.clique_tree import clique_name
from bnexplorer.graphs.moral import marriages, moral_graph
from bnexplorer.gui.canvas import Figure, View
from bnexplorer.gui.canvas.display import Role
from bnexplorer.gui.canvas.legend import ROLE_LABELS
from bnexplorer.gui.canvas.painter import tone
from bnexplorer.gui.theme import THEMES, Theme
from bnexplorer.layout.text import printable
from bnexplorer.model import Answer, Kind, Node, Position
from bnexplorer.model.display import format_chances, format_number
from bnexplorer.reports.style import Style

_SHAPES = {Kind.CHANCE: "box", Kind.DECISION: "box", Kind.UTILITY: "hexagon"}
_OUTLINES = {Role.BARREN: ",dashed", Role.SEPARATED: ",dotted"}
_LINES = {
    View.DAG: {"dotted": "· · · Cut"},
    View.MORAL: {"dashed": "– – – Marriage", "dotted": "· · · Fill-in"},
}


def encode_dot(figure: Figure, style: Style, caption: str) -> bytes:
    theme, directed = THEMES[style.colours], figure.view is View.DAG
    font = {
        "fontname": _label(style.font or "Helvetica"),
        "fontcolor": theme.text,
        "fontsize": "11",
    }
    paper = theme.canvas if theme.dark else theme.surface
    background = "transparent" if style.transparent else paper
    legend = _legend(figure, theme) if style.legend and figure.view is not View.CLIQUES else []
    lines = [
        _statement("graph", bgcolor=background, splines="true", **font),
        f"label={_footer(legend, caption)};",
        _statement("node", shape="box", margin="0.08,0.04", **font),
        _statement("edge", color=theme.edge, **font),
        *(_cliques(figure, theme) if figure.view is View.CLIQUES else _nodes(figure, style, theme)),
    ]
    head = f"{'digraph' if directed else 'graph'} {_name(figure.network.name)}"
    return (head + " {\n" + "".join(f"  {line}\n" for line in lines) + "}\n").encode()


def _nodes(figure: Figure, style: Style, theme: Theme) -> Iterator[str]:
    network, display = figure.network, figure.display
    assert figure.layout is not None
    places = figure.layout.positions
    for node in (node for node in network.nodes if node.name in places):
        role = display.role(node.name)
        look, rows = tone(theme, role), _rows(node, display.answer(node.name))
        yield _statement(
            _name(node.name),
            label=_label("\n".join([node.label, *rows * style.probabilities])),
            shape=_SHAPES[node.kind],
            style="filled" + ",rounded" * (node.kind is Kind.CHANCE) + _OUTLINES.get(role, ""),
            fillcolor=look.fill,
            color=look.outline,
            fontcolor=look.text,
            pos=_position(places[node.name]),
        )
    sign = " -> " if figure.view is View.DAG else " -- "
    for ends, stroke in _edges(figure):
        yield _statement(sign.join(map(_name, ends)), style=stroke)


def _edges(figure: Figure) -> Iterator[tuple[list[str], str]]:
    """The ends and the line style of each edge between variables that are shown."""
    network, display = figure.network, figure.display
    assert figure.layout is not None
    edges = {(p, v): "solid" for v, parents in enumerate(network.parents) for p in parents}
    if figure.view is View.MORAL:
        edges |= dict.fromkeys(marriages(network), "dashed")
        if display.fill_in and figure.tree:
            edges |= dict.fromkeys(figure.tree.ordering.fill_in(moral_graph(network)), "dotted")
    intervened = display.evidence.intervened if figure.view is View.DAG else {}
    for edge, stroke in edges.items():
        ends = [network.variables[v] for v in edge]
        if all(end in figure.layout.positions for end in ends):
            yield ends, "dotted" if ends[1] in intervened else stroke


def _legend(figure: Figure, theme: Theme) -> list[str]:
    """A table cell for each kind of node and line that the figure uses."""
    assert figure.layout is not None
    roles, cells = set(map(figure.display.role, figure.layout.positions)), []
    for role, label in ROLE_LABELS.items():
        if role in roles:
            look = tone(theme, role)
            cells.append(
                f'<td border="1" style="rounded{_OUTLINES.get(role, "")}" bgcolor="{look.fill}" '
                f'color="{look.outline}"><font color="{look.text}">{label}</font></td>'
            )
    strokes = {stroke for _, stroke in _edges(figure)}
    lines = _LINES[figure.view].items()
    return cells + [f"<td>{sample}</td>" for stroke, sample in lines if stroke in strokes]


def _footer(legend: list[str], caption: str) -> str:
    """The graph's own label. As a table in it, the legend adds no node to the graph."""
    if not legend:
        return f'"{_label(caption)}"'
    rows = ["".join(legend)] + [
        f'<td colspan="{len(legend)}">{_in_html(line)}</td>' for line in caption.splitlines()
    ]
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<<table border="0" cellspacing="6" cellpadding="3">{body}</table>>'


def _in_html(text: str) -> str:
    return escape(printable(text), quote=False).replace("\\", "\\\\")


def _rows(node: Node, answer: Answer) -> list[str]:
    if node.kind is Kind.UTILITY:
        return [] if answer.utilities is None else [format_number(answer.utilities[0])]
    if answer.distribution is None:
        return []
    chances = format_chances(answer.distribution)
    return [f"{state}: {chance}" for state, chance in zip(node.state_labels, chances, strict=True)]


def _cliques(figure: Figure, theme: Theme) -> Iterator[str]:
    tree, layout, look = figure.tree, figure.tree_layout, tone(theme, Role.KEPT)
    assert tree is not None
    assert layout is not None

    def listed(variables: frozenset[int]) -> str:
        return _label("\n".join(figure.network.nodes[v].label for v in sorted(variables)))

    for clique, place in layout.positions.items():
        paint = {"style": "filled,rounded", "fillcolor": look.fill, "color": look.outline}
        members = listed(tree.cliques[clique])
        yield _statement(clique_name(clique), label=members, pos=_position(place), **paint)
    for child, parent in tree.edges:
        if child in layout.positions and parent in layout.positions:
            separator = listed(tree.separator(child, parent))
            yield _statement(f"{clique_name(parent)} -- {clique_name(child)}", label=separator)


def _statement(subject: str, **attributes: str) -> str:
    listed = ", ".join(f'{key}="{value}"' for key, value in attributes.items())
    return f"{subject} [{listed}];"


def _position(place: Position) -> str:
    return f"{place[0]:.0f},{-place[1]:.0f}"


def _name(name: str) -> str:
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"').replace("\0", " ") + '"'


def _label(text: str) -> str:
    """The text, escaped: Graphviz reads backslashes and HTML entities in a label."""
    return "\\n".join(
        _name(printable(line).replace("&", "&amp;"))[1:-1] for line in text.splitlines()
    )
