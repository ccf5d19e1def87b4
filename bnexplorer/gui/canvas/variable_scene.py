"""A scene with one box for each variable."""

from collections.abc import Iterable

from numpy.typing import ArrayLike

from bnexplorer.gui.canvas.display import Display
from bnexplorer.gui.canvas.scene import Scene
from bnexplorer.model import Network


class VariableScene(Scene):
    def __init__(
        self,
        network: Network,
        names: list[str],
        display: Display,
        centres: ArrayLike,
        sizes: ArrayLike,
    ) -> None:
        super().__init__(network, display, centres, sizes)
        self.names = names
        self._box = dict(zip(names, range(len(names)), strict=True))

    def variables(self, box: int) -> frozenset[str]:
        return frozenset([self.names[box]])

    def all_variables(self) -> frozenset[str]:
        return frozenset(self.names)

    def boxes_of(self, variables: Iterable[str]) -> set[int]:
        return {self._box[name] for name in variables if name in self._box}

    def _boxed(self, pairs: Iterable[tuple[str, str]]) -> list[tuple[int, int]]:
        box = self._box
        return [(box[a], box[b]) for a, b in pairs if a in box and b in box]
