"""A report as one HTML file or as a PDF."""

from dataclasses import replace
from functools import partial
from importlib.resources import files
from itertools import count

from bnexplorer.gui.canvas import Figure, View
from bnexplorer.gui.export import devices
from bnexplorer.gui.export.charts import draw_chart
from bnexplorer.gui.export.compact_svg import compact_svg
from bnexplorer.gui.export.devices import encode_pdf, write_unless_cancelled
from bnexplorer.gui.export.figures import Paper, compose, finish
from bnexplorer.gui.export.fonts import missing_script_warning, texts_of
from bnexplorer.gui.export.headless import ensure_application
from bnexplorer.gui.export.pages import GRAPH_PAPER, paginate
from bnexplorer.gui.export.subject import FigureRequest
from bnexplorer.gui.theme import LIGHT
from bnexplorer.model.progress import checkpoint
from bnexplorer.reports.contents import write_report
from bnexplorer.reports.context import ReportRequest
from bnexplorer.reports.outline import Chart, GraphBlock, Report
from bnexplorer.reports.style import Style
from bnexplorer.workspace.state import State

KINDS = {"HTML page": ".html", "PDF document": ".pdf"}
_WEB_PAPER = GRAPH_PAPER._replace(width=856, most_height=1100)

checked_suffix = partial(devices.checked_suffix, noun="report", kinds=KINDS)


def save_report(request: ReportRequest) -> str:
    """Returns a warning if a PDF's font lacks the script of some name, or else ""."""
    as_pdf = checked_suffix(request.output) == ".pdf"
    report = write_report(request)
    ensure_application()
    figures = _figures(report, request.state, GRAPH_PAPER if as_pdf else _WEB_PAPER)
    checkpoint("Setting the report")
    data = encode_pdf(paginate(report, figures)) if as_pdf else _html(report, figures)
    write_unless_cancelled(request.output, data)
    return missing_script_warning(texts_of(request.state.network.nodes, True)) if as_pdf else ""


def _figures(report: Report, state: State, paper: Paper) -> dict[GraphBlock, Figure]:
    blocks = [block for chapter in report.chapters.values() for block in chapter.blocks]
    graphs = [block for block in blocks if isinstance(block, GraphBlock)]
    figures: dict[GraphBlock, Figure] = {}
    for graph in graphs:
        checkpoint("Drawing the graphs", len(figures) / len(graphs))
        drawn = {(each.view, each.part, each.probabilities): figures[each] for each in figures}
        if graph.view == "moral" and (dag := drawn.get(("dag", graph.part, graph.probabilities))):
            figures[graph] = replace(dag, view=View.MORAL)
            continue
        subject = FigureRequest.of(state, View(graph.view), graph.part)
        if figures:  # The posteriors that are known so far carry over.
            known = next(reversed(figures.values())).display
            subject = replace(subject, figure=replace(subject.figure, display=known))
        figures[graph] = finish(subject, Style(probabilities=graph.probabilities), paper)
    return figures


def _html(report: Report, figures: dict[GraphBlock, Figure]) -> bytes:
    import jinja2

    numbers = count()

    def draw(block: GraphBlock | Chart) -> tuple[str, int]:
        """The `svg` element, whose text is escaped, and its natural width."""
        if isinstance(block, Chart):
            drawing = draw_chart(block)
        else:
            drawing = compose(figures[block], Style(transparent=True)).drawing
        return compact_svg(drawing, f"g{next(numbers)}-"), drawing.size.width()

    source = (files("bnexplorer.resources") / "report" / "report.html").read_text("utf-8")
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["kind"] = lambda block: type(block).__name__
    page = environment.from_string(source).render(report=report, draw=draw, theme=LIGHT)
    return page.encode("utf-8", "replace")
