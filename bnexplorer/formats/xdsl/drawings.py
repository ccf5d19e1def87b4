"""Reading the `<genie>` extension: titles, positions, colours, submodels and text boxes."""

import re

from bnexplorer.formats.reading.builder import Builder
from bnexplorer.formats.reading.markup import Element
from bnexplorer.formats.reading.numbers import parse_box
from bnexplorer.formats.xdsl.conventions import FONT, ICON_SIZE, INTERIOR, OUTLINE, from_prose
from bnexplorer.model import Group, Position, TextBox


class Drawings:
    """Gives the declared variables their looks, and collects the rest of the picture."""

    def __init__(self, genie: Element, builder: Builder) -> None:
        self._builder = builder
        self._groups: dict[str, Group] = {}
        self._boxes: list[TextBox] = []
        self._read_contents(genie, "")
        builder.annotate(groups=tuple(self._groups.values()), text_boxes=tuple(self._boxes))

    def _read_contents(self, model: Element, group: str) -> None:
        for icon in model.all("node"):
            if variable := self._builder.variables.get(icon.attribute("id")):
                variable.title = self._builder.one_line(from_prose(icon.text("name")))
                variable.description = from_prose(icon.text("comment"))
                variable.position, size = _box(icon)
                variable.annotate(colour=_colour(icon), size=size, group=group)
        for box in model.all("textbox"):
            box.first("font").expect(**FONT)
            position, size = parse_box(box.text("position"))
            text = from_prose(box.text("caption"))
            self._boxes.append(
                TextBox(text=text, position=position or (0, 0), size=size or (160, 40), group=group)
            )
        for icon in model.all("submodel"):
            name = icon.attribute("id") or f"Submodel{len(self._groups) + 1}"
            title = self._builder.one_line(from_prose(icon.text("name")))
            position, size = _box(icon)
            submodel = Group(
                name=name,
                title="" if title == name else title,
                description=from_prose(icon.text("comment")),
                colour=_colour(icon),
                position=position,
                size=size,
                parent=group,
            )
            self._groups.setdefault(name, submodel)
            self._read_contents(icon, name)


def _colour(icon: Element) -> str:
    icon.first("outline").expect(color=OUTLINE)
    icon.first("font").expect(**FONT)
    colour = icon.first("interior").attribute("color").lower()
    return f"#{colour}" if colour != INTERIOR and re.fullmatch("[0-9a-f]{6}", colour) else ""


def _box(icon: Element) -> tuple[Position | None, tuple[float, float] | None]:
    """With no size if it is the one that we write: a pixel more where the centre is on a half."""
    centre, size = parse_box(icon.text("position"))
    usual = size and 0 <= size[0] - ICON_SIZE[0] <= 1 and 0 <= size[1] - ICON_SIZE[1] <= 1
    return centre, None if usual else size
