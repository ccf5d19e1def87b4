"""The player of every walk and exercise, which takes the place of the graph views."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent, QTextDocument
from PySide6.QtWidgets import QFrame, QInputDialog, QWidget

from bnexplorer.gui.canvas import Display
from bnexplorer.gui.features.graph.arranging import current_layout
from bnexplorer.gui.features.teach.answering import AnswerBar
from bnexplorer.gui.features.teach.drawing.captions import caption_document
from bnexplorer.gui.features.teach.drawing.composition import Setting
from bnexplorer.gui.features.teach.drawing.lettering import DESK, PROJECTOR, TypeRange
from bnexplorer.gui.features.teach.drawing.network_step import NetworkStep
from bnexplorer.gui.features.teach.drawing.tree_step import TreeStep
from bnexplorer.gui.features.teach.options import WalkOptions
from bnexplorer.gui.features.teach.stage import Stage, StepPane
from bnexplorer.gui.features.teach.transport import Transport
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.theme import LIGHT, Theme
from bnexplorer.gui.widgets.basic import column
from bnexplorer.model import Position
from bnexplorer.model.lesson import ExerciseKind, WalkKind
from bnexplorer.teaching.frames import Caption, Graphs
from bnexplorer.teaching.notation import port_name
from bnexplorer.teaching.typed import write_variables
from bnexplorer.workers.playback import Playback
from bnexplorer.workspace.commands import exploring

_WITH_SUBJECT = WalkKind.SEPARATION, WalkKind.PRUNING, WalkKind.BUILDING
_INSET = QPointF(14, 8)


class CaptionView(QWidget):
    """Its height stays the same from step to step, unless the words could not otherwise be read."""

    def __init__(self) -> None:
        super().__init__()
        self.document = QTextDocument()
        self._captions: tuple[Caption, ...] = ()
        self._theme, self._sizes = LIGHT, DESK
        self.setAccessibleName("This step")

    def set_captions(self, captions: tuple[Caption, ...], theme: Theme, sizes: TypeRange) -> None:
        self._captions, self._theme, self._sizes = captions, theme, sizes
        width, height = self.width() - 2 * _INSET.x(), 5 * sizes.most
        self.document = caption_document(captions, theme, width, height, sizes)
        needed = min(max(height, self.document.size().height()), 3 * height)
        self.setFixedHeight(round(needed + 2 * _INSET.y()))
        self.setAccessibleDescription(self.document.toPlainText())
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.set_captions(self._captions, self._theme, self._sizes)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as qt:
            qt.fillRect(self.rect(), QColor(self._theme.surface))
            qt.translate(_INSET)
            self.document.drawContents(qt)


class Player(QWidget):
    def __init__(self, shell: Shell, playback: Playback, step: Callable[[int], object]) -> None:
        """`step` moves by one, which in a lesson may turn the page."""
        super().__init__()
        self._shell, self._playback = shell, playback
        self._setting: Setting | None = None
        self._moved_cliques: tuple[Graphs | None, dict[int, Position]] = None, {}
        self.sizes, self.follows, self.shows_options = DESK, True, True
        self.stage, self.caption = Stage(playback, self.setting), CaptionView()
        self.options = WalkOptions(shell, playback, self.setFocus)
        self.answer, self.transport = AnswerBar(playback), Transport(playback, step)
        parts = (
            self.options,
            self.stage,
            _rule(),
            self.caption,
            self.answer,
            _rule(),
            self.transport,
        )
        self.column = column(*parts, spacing=0)
        self.column.setStretchFactor(self.stage, 1)
        self.setLayout(self.column)
        self.setFocusProxy(self.stage)
        self._connect()

    def setting(self) -> Setting | None:
        """None until the walk and the network's layout are both ready."""
        query, graphs = self._playback.query, self._playback.graphs
        layout = current_layout(self._shell)
        if not (query and graphs and layout):
            return None
        if self._moved_cliques[0] is None or self._moved_cliques[0].tree != graphs.tree:
            self._moved_cliques = graphs, {}
        network, moved = self._shell.state.network, dict(self._moved_cliques[1])
        setting = Setting(network, query, graphs, layout.positions, moved, self.follows)
        if setting != self._setting:  # Otherwise the old one is kept, with all that it has fitted.
            self._setting = setting
        return self._setting

    def refresh(self) -> None:
        playback, theme = self._playback, self._shell.theme
        if playback.query is None:
            self.transport.pause()
            return
        self.options.setVisible(self.shows_options and isinstance(playback.query.kind, WalkKind))
        for part in (self.options, self.answer, self.transport):
            part.refresh()
        stopped = (Caption("Stopped", playback.error),) if playback.error else ()
        captions = playback.slide.frame.captions if playback.slide else stopped
        self.caption.set_captions(captions, theme, self.sizes)
        self.column.activate()
        self.stage.refresh()

    def set_presenting(self, presenting: bool) -> None:
        """Also takes up the window's theme."""
        larger = max(round(PROJECTOR.most * self.screen().size().height() / 720), PROJECTOR.most)
        self.sizes = PROJECTOR._replace(most=min(larger, 26)) if presenting else DESK
        self.stage.set_look(self._shell.theme, self.sizes)
        self.transport.set_theme(self._shell.theme)
        self.refresh()

    def set_follows(self, follows: bool) -> None:
        self.follows = follows
        for pane in self.stage.panes:
            pane.step = None  # so that its camera is aimed afresh
        self.refresh()

    def pick_name(self) -> None:
        """From the keyboard, what a click on a name does."""
        network, slide = self._shell.state.network, self._playback.slide
        if slide:
            names = slide.frame.choices or network.variables
            labels = {write_variables(network, [name]): name for name in names}
            prompt = "Eliminate next" if slide.frame.choices else "Variable"
            if (label := self._pick(prompt, sorted(labels, key=str.casefold))) is not None:
                self._name_clicked(labels[label])

    def read_table(self) -> None:
        """From the keyboard, what a click on the first table does."""
        if self._playback.slide and self._playback.slide.tables:
            self._playback.read(0)
            self.stage.reader.titles.setFocus()

    def pick_message(self) -> None:
        trees = [pane.step for pane in self.stage.panes if isinstance(pane.step, TreeStep)]
        ports = trees[0].picture.ports or {} if trees else {}
        full = {port_name(port): port for port in sorted(ports) if ports[port].full}
        if not full:
            self.transport.say("No port holds a message")
        elif (name := self._pick("Read the message", list(full))) is not None:
            self._playback.read(full[name])

    def _connect(self) -> None:
        shell, playback = self._shell, self._playback
        zooms: dict[str, Callable[[StepPane], None]] = {
            "zoom_in": lambda pane: pane.zoom_by(1.25),
            "zoom_out": lambda pane: pane.zoom_by(0.8),
            "fit_to_window": StepPane.fit,
        }
        for pane in self.stage.panes:
            pane.title_clicked.connect(self._name_clicked)
            pane.state_clicked.connect(lambda *at: shell.do(exploring.toggle_observation, *at))
            pane.states_requested.connect(self._offer_states)
            pane.context_menu_requested.connect(self._open_menu)
            pane.port_clicked.connect(partial(self._port_clicked, pane))
            pane.boxes_moved.connect(partial(self._boxes_moved, pane))
            for name, zoom in zooms.items():
                shell.actions[name].triggered.connect(lambda _=False, z=zoom, p=pane: z(p))
        shell.banner.resized.connect(self._keep_clear)
        self._keep_clear(shell.banner.contentsRect().height())
        playback.switched.connect(self.transport.pause)
        for event in (playback.changed, shell.computations.layout.changed):
            event.connect(self.refresh)
        shell.workspace.changed.connect(lambda _: playback.changed.emit_soon())

    def _keep_clear(self, banner_height: int) -> None:
        self.column.setContentsMargins(0, 0, 0, max(banner_height, 0))

    def _name_clicked(self, name: str) -> None:
        playback, network = self._playback, self._shell.state.network
        query, slide = playback.query, playback.slide
        if not (query and slide):
            return
        self.transport.pause()
        if slide.length == 1:
            self._shell.ask_about(name, centre=False)
        elif isinstance(query.kind, ExerciseKind):
            if self._playback.asking in (ExerciseKind.PRUNED, ExerciseKind.ORDERING):
                self.answer.toggle(write_variables(network, [name]))
        elif query.kind is WalkKind.ELIMINATION or slide.frame.choices:
            if not playback.eliminate_next(name):
                self.transport.say(f"{network.node(name).label} is not left to eliminate")
        elif query.kind is WalkKind.SEPARATION and name in (query.target, *query.evidence.observed):
            self.transport.say("Y must be another variable than X, and unobserved")
        elif query.kind in _WITH_SUBJECT:
            playback.set_subject(name)
        else:
            self._shell.ask_about(name, centre=False)

    def _pick(self, prompt: str, options: list[str]) -> str | None:
        self.transport.pause()
        option, chosen = QInputDialog.getItem(self, "Choose", prompt, options, editable=False)
        return option if chosen else None

    def _open_menu(self, name: str, at: QPoint) -> None:
        if not self._playback.asking:
            self._shell.open_menu(name, at)

    def _port_clicked(self, pane: StepPane, sender: int, receiver: int) -> None:
        self.transport.pause()
        if self._playback.asking:
            self.answer.toggle(port_name((sender, receiver)))
        elif isinstance(pane.step, TreeStep) and pane.step.state((sender, receiver)).full:
            self._playback.read((sender, receiver))
        else:
            self.transport.say("That port is empty")

    def _boxes_moved(self, pane: StepPane, boxes: list[int]) -> None:
        if isinstance(step := pane.step, TreeStep):
            moved = self._moved_cliques[1]
            for box in boxes:
                clique = step.cliques[box]
                x, y = step.centre(box) - step.fit.centres[box] + moved.get(clique, (0, 0))
                moved[clique] = float(x), float(y)
        elif isinstance(step, NetworkStep) and step.picture.places is None:
            places = {step.names[box]: step.centre(box) / step.fit.scale for box in boxes}
            moves = {name: (float(x), float(y)) for name, (x, y) in places.items()}
            self._shell.do(exploring.move_nodes, moves)

    def _offer_states(self, name: str, at: QPoint) -> None:
        self._shell.open_state_menu(name, Display(self._shell.state.evidence), at)


def _rule() -> QFrame:
    rule = QFrame(frameShape=QFrame.Shape.HLine, frameShadow=QFrame.Shadow.Plain)
    rule.setStyleSheet("color: palette(mid)")
    rule.setFixedHeight(1)
    return rule
