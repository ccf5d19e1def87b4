"""VE and CTP on one question, a step each at a time."""

from functools import partial

from bnexplorer.inference.ctp import Port
from bnexplorer.model.display import format_count
from bnexplorer.teaching.frames import Frame, Listing
from bnexplorer.teaching.notation import Term
from bnexplorer.teaching.walk import Moment, Notice, Walk


class SideBySide(Walk):
    def __init__(self, ve: Walk, ctp: Walk) -> None:
        super().__init__(ve.network)
        self._walks = {"VE": ve, "CTP": ctp}
        count = max(len(ve.steps), len(ctp.steps))
        self._add("Side by side", *(partial(self._step, i) for i in range(count - 1)))
        self._add("The end", partial(self._step, count - 1))

    def message(self, port: Port, step: int) -> Term | None:
        return self._walks["CTP"].message(port, step)

    def check_evidence(self) -> None:
        self._walks["VE"].check_evidence()

    def _step(self, i: int) -> Moment:
        frames, captions, rows = [], [], []
        made: list[Term] = []
        taken: list[Term] = []
        for name, walk in self._walks.items():
            frame, terms = walk.steps[min(i, len(walk.steps) - 1)]()
            frames.append(frame)
            captions += [c._replace(heading=f"{name}: {c.heading}") for c in frame.captions]
            labelled = [term._replace(name=f"{name}: {term.name}") for term in terms]
            # An engine that has ended leaves the first place to the one still at work.
            leading = i < len(walk.steps) or i == len(self.steps) - 1
            made += labelled[:leading]
            taken += labelled[leading:]
            costs = frame.operations, walk.steps[-1]().frame.operations
            refused = isinstance(walk, Notice)
            rows.append((name, "", "too large") if refused else (name, *map(format_count, costs)))
        frame = Frame(
            tuple(captions),
            tuple(frame.pictures[-1] for frame in frames),
            Listing("Multiplications", ("", "So far", "In all"), tuple(rows)),
            sent=frames[-1].sent,
        )
        return Moment(frame, made + taken)
