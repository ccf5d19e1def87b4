"""Edit mode: while it is on, the graph's gestures change the network and observe nothing."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSizeF
from PySide6.QtWidgets import QFrame

from bnexplorer.gui.canvas import View
from bnexplorer.gui.canvas.scene import Region
from bnexplorer.gui.features.editing import menus
from bnexplorer.gui.features.editing.choice import CanvasChoice, ChosenText
from bnexplorer.gui.features.editing.drawing import DrawingTool
from bnexplorer.gui.features.editing.edits import apply, import_ahead, rename, rename_state
from bnexplorer.gui.features.editing.fields import InlineField
from bnexplorer.gui.features.editing.panel import EditorPanel
from bnexplorer.gui.features.editing.placing import free_room
from bnexplorer.gui.shell.dock import Dock
from bnexplorer.gui.shell.modes import Mode
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import OneLine, flat_button, label, passing_menu, row
from bnexplorer.layout.footprint import HEADER
from bnexplorer.model import Kind, Position, TextBox
from bnexplorer.model.editing import DefinitionKind
from bnexplorer.workspace.commands import annotations, structure
from bnexplorer.workspace.state import Change

HINT = "Arcs: drag a node's dot."
_ROOM = QSizeF(130, 100)
"""For a new node, which may soon have a long name or a histogram."""
_NEW_NODES = {
    DefinitionKind.TABLE: ("Node", "Chance", "a chance node with a table"),
    DefinitionKind.NOISY_MAX: ("Gate", "Gate", "a noisy-OR, with one number for each cause"),
    DefinitionKind.EQUATION: ("Quantity", "Equation", "a number that is defined by an equation"),
    DefinitionKind.DECISION: ("Decision", "Decision", "a choice among options"),
    DefinitionKind.UTILITY: ("Utility", "Utility", "a gain or a cost"),
}
"""The start of its name, its button, and what it is."""


class EditMode:
    def __init__(self, shell: Shell, dock: Dock[EditorPanel], choice: CanvasChoice) -> None:
        self._shell, self._dock, self._choice = shell, dock, choice
        self._pane = pane = shell.canvas.panes[View.DAG]
        self._on = False
        self._typed_over = QRectF()
        self._then_define = False
        self.drawing = drawing = DrawingTool(shell, pane, choice)
        self._field = InlineField(shell, pane, "Name")
        self._add_actions()
        self._bar = self._make_bar()

        drawing.arc_drawn.connect(self._add_arc)
        drawing.child_drawn.connect(lambda parent, at: self._add_node(at=at, parents=[parent]))
        drawing.text_moved.connect(self._move_text)
        drawing.double_clicked.connect(self._on_double_click)
        drawing.number_begun.connect(lambda start: dock.reveal().node.begin_typing(start))
        pane.camera_moved.connect(lambda: self._field.setGeometry(self._field_place()))
        self._field.left_by.connect(lambda _: self._after_naming())
        shell.mode_changed.connect(lambda mode: self._switch(mode is Mode.EDIT))
        shell.workspace.changed.connect(self._on_change)
        shell.workspace.opened.connect(self._on_opened)
        shell.gestures.changed.connect(self._yield_to_others)

    def _add_actions(self) -> None:
        shell, place = self._shell, "Edit/network"
        tip = "Add a variable with two states"
        shell.add_action("add_node", place, "Add &Node", self._add_node, "Ctrl+Shift+N", tip)

        def for_one(
            action_id: str, text: str, act: Callable[[str], None], shortcut: str, tip: str
        ) -> None:
            def trigger() -> None:
                variable = shell.state.model.rolled_name(shell.workspace.selection[0])
                shell.set_mode(Mode.EDIT)
                shell.canvas.when_rebuilt(partial(act, variable))

            def enabled() -> bool:
                return len(shell.workspace.selection) == 1

            shell.add_action(action_id, place, text, trigger, shortcut, tip, enabled)

        tip = "Findings, cases and equations follow the new name"
        for_one("rename_node", "Rena&me Node", self._rename, "F2", tip)
        tip = "Add an arc to the selected node"
        for_one("add_a_parent", "&Add a Parent…", self._ask_for_parent, "Ctrl+Shift+P", tip)

    def _make_bar(self) -> QFrame:
        layout = row(label("Add", "heading"), spacing=10)
        for definition, (_, text, what) in _NEW_NODES.items():
            layout.addWidget(flat_button(text, f"Add {what}", partial(self._add_node, definition)))
        layout.addWidget(flat_button("Text", "Add a text box", self._add_text))
        layout.addSpacing(10)
        layout.addWidget(hint := OneLine(), stretch=1)
        hint.setText(HINT)
        layout.setContentsMargins(12, 4, 8, 4)
        bar, shell = QFrame(), self._shell
        bar.setObjectName("editing")
        bar.setLayout(layout)
        shell.window.centre.insertWidget(0, bar)
        bar.hide()
        shell.watch(
            lambda: bar.setStyleSheet(f"#editing {{ background: {shell.theme.accent_soft}; }}"),
            shell.theme_changed,
        )
        return bar

    def _switch(self, on: bool) -> None:
        if on == self._on:
            return
        shell, self._on = self._shell, on
        self._field.finish()
        self._bar.setVisible(on)
        shell.canvas.offers_states = not on
        self._choice.choose(None)
        self.drawing.set_active(on)
        if not on:
            shell.gestures.release(self)
            return

        def select(variable: str, *_: object) -> None:
            shell.workspace.select([variable])

        shell.gestures.take(
            self,
            state_clicked=select,
            title_clicked=select,
            pin_clicked=select,
            finding_cleared=select,
            context_menu_requested=self._open_menu,
        )
        if self._pane.isHidden():
            shell.canvas.set_tab(0)
        self._pane.setFocus()
        import_ahead("networkx")
        if any(node.local.discretised for node in shell.state.network.nodes):
            import_ahead("scipy.special")

    def _on_change(self, change: Change) -> None:
        if not change.unasked:
            self._shell.banner.dismiss("edit")  # Its Undo would now undo something else.
            self.drawing.cancel_drag()

    def _on_opened(self) -> None:
        if self._on and self._shell.state.network.nodes:
            self._shell.set_mode(Mode.EXPLORE)

    def _yield_to_others(self) -> None:
        """Whatever else takes over the graph ends the mode."""
        if (
            self._shell.mode is Mode.EDIT
            and self._on
            and self._shell.gestures.top not in (self, None)
        ):
            self._shell.set_mode(Mode.EXPLORE)

    def _on_double_click(self, point: QPointF) -> None:
        scene = self.drawing.scene
        hit = scene.hit(point, self._pane.zoom) if scene else None
        if isinstance(self._choice.item, ChosenText):
            self._dock.reveal().text.text.setFocus()
        elif hit is None and not self._choice.item:
            self._add_node(at=point)
        elif hit and hit.part is Region.STATE:
            commit = partial(rename_state, self._shell, hit.variable, hit.state)
            self._type_over(hit.rect, hit.state, commit)
        elif hit:
            self._rename(hit.variable)

    def _free_place(self) -> QPointF:
        self._shell.interrupting.emit()
        self._shell.set_mode(Mode.EDIT)
        pane, view = self._pane, self._pane.visible_area()
        room = free_room(pane, _ROOM, view.center())
        if not view.contains(room):
            wider = view | room
            scale = min(view.width() / wider.width(), view.height() / wider.height())
            pane.look_at(wider.center(), pane.zoom * scale)
        return room.center()

    def _add_node(
        self,
        definition: DefinitionKind = DefinitionKind.TABLE,
        at: QPointF | None = None,
        parents: Sequence[str] = (),
    ) -> None:
        shell, at = self._shell, self._free_place() if at is None else at
        if parents and shell.state.network.node(parents[0]).kind is Kind.UTILITY:
            definition = DefinitionKind.UTILITY
        name = structure.unused_name(_NEW_NODES[definition][0], shell.state.network)
        place = round(at.x()), round(at.y())
        if apply(shell, structure.add_node, name, place, parents, definition):
            shell.workspace.select([name])
            shell.canvas.when_rebuilt(
                partial(self._rename, name, definition is DefinitionKind.EQUATION)
            )

    def _add_text(self, at: QPointF | None = None) -> None:
        at = self._free_place() if at is None else at
        count = len(self._shell.state.network.annotation.text_boxes)
        place = self._author_place(at)
        if apply(self._shell, annotations.add_text_box, TextBox(text="Text", position=place)):
            self._choice.choose(ChosenText(count))
            field = self._dock.reveal().text.text
            field.setFocus()
            field.selectAll()

    def _move_text(self, place: int, to: QPointF) -> None:
        group = self._shell.state.network.annotation.text_boxes[place].group
        position = self._author_place(to, group)
        apply(self._shell, annotations.update_text_box, place, position=position)

    def _author_place(self, at: QPointF, group: str = "") -> Position:
        scene = self.drawing.scene
        return scene.annotations.to_author(at, group) if scene else (at.x(), at.y())

    def _add_arc(self, parent: str, child: str, lag: int = 0) -> None:
        if apply(self._shell, structure.add_arc, parent, child, lag):
            self._shell.workspace.select([child])

    def _ask_for_parent(self, child: str) -> None:
        if parent := menus.ask_for_parent(self._shell, child):
            self._add_arc(parent, child)

    def _rename(self, variable: str, then_define: bool = False) -> None:
        """What is drawn is typed over: the node's title if it has one, or else its name."""
        shell, scene, pane = self._shell, self.drawing.scene, self._pane
        if not (scene and (boxes := scene.boxes_of([variable]))):
            return
        node, rect = shell.state.network.node(variable), scene.rects[min(boxes)]
        if not pane.visible_area().contains(rect.center()):
            pane.look_at(rect.center())

        def commit(text: str) -> bool:
            if node.label != variable:
                return apply(shell, annotations.set_title, variable, text.strip())
            return rename(shell, variable, text)

        self._type_over(QRectF(rect.left(), rect.top(), rect.width(), HEADER), node.label, commit)
        self._then_define = then_define

    def _type_over(self, area: QRectF, text: str, commit: Callable[[str], bool]) -> None:
        self._typed_over, self._then_define = area, False
        self._field.open(self._field_place(), text, commit)

    def _after_naming(self) -> None:
        if self._then_define:
            self._dock.reveal().node.go_to()

    def _field_place(self) -> QRect:
        """Large enough to read, however far the view is zoomed out."""
        place = self._pane.to_widget().mapRect(self._typed_over).toRect()
        rect = QRect(QPoint(), place.size().expandedTo(self._field.sizeHint()))
        rect.moveCenter(place.center())
        return rect

    def _open_menu(self, variable: str, at: QPoint) -> None:
        shell, pane = self._shell, self._pane
        menu, here = passing_menu(shell.window), QPointF(pane.mapFromGlobal(at))
        on_pane = pane.isVisible() and pane.rect().contains(here.toPoint())
        if variable:
            if variable not in shell.workspace.selection:
                shell.workspace.select([variable])
            menus.fill_node_menu(menu, shell, self._choice, variable)
        elif on_pane and (item := self.drawing.choose_at(here)):
            menus.fill_item_menu(menu, self._choice, item)
        else:
            point = pane.to_scene(here) if on_pane else None
            for definition, (_, text, _) in _NEW_NODES.items():
                menu.addAction(f"Add {text} Node", partial(self._add_node, definition, point))
            menu.addAction("Add Text Box", partial(self._add_text, point))
            menu.addSeparator()
            others = "paste_nodes", "fit_to_window", "arrange_automatically"
            menu.addActions([shell.actions[action] for action in others])
        menu.popup(at)
