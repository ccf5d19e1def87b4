"""The walk through d-separation: trail by trail, and then by the moral-graph test."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from html import escape
from itertools import chain, pairwise

from bnexplorer.graphs.moral import marriages
from bnexplorer.graphs.separation import Junction, Separation, Trail
from bnexplorer.model.ancestry import ancestral_set
from bnexplorer.model.display import plural
from bnexplorer.teaching.formulas import Formula, series
from bnexplorer.teaching.frames import Caption, Frame, Listing, NetworkPicture
from bnexplorer.teaching.notation import listed
from bnexplorer.teaching.walk import Moment, Walk, WalkContext, simple_moment

DEPENDENTS, TRAILS, VERDICT = "What it depends on", "The trails", "The verdict"
_MOST_TRAILS = 12


class SeparationWalk(Walk):
    """X is the query's target, and Y its subject."""

    def __init__(self, context: WalkContext) -> None:
        super().__init__(context)
        network, findings = self.network, context.findings
        self._separation = Separation(network, findings.observed, findings.informed)
        self._x = x = context.target
        self._dependents = self._separation.dependents([x])
        self._y = y = self._choose_y()
        self.subject = network.variables[y]
        self.independent = y not in self._dependents
        self._pair = f"{self._notation.label(x)} and {self._notation.label(y)}"
        trails = self._separation.trails(x, y, _MOST_TRAILS + 1)
        self._complete = len(trails) <= _MOST_TRAILS
        if not self._complete:  # An open trail decides the matter, so those come first.
            trails.sort(key=lambda trail: bool(self._separation.blockers(trail)))
        self._trails = trails[:_MOST_TRAILS]
        self._ancestral = ancestral_set(network, findings.informed | {x, y})

        self._add_compilation()
        self._add(DEPENDENTS, self._shade)
        self._add(TRAILS, *(partial(self._trail, t) for t in range(len(self._trails))))
        self._add(VERDICT, self._verdict)
        self._add("The moral-graph test", self._moralise, self._cut)

    def _choose_y(self) -> int:
        """The subject if it will do, or else the farthest variable that X depends on."""
        subject, observed = self.context.subject, self._separation.observed
        candidates = chain([subject], reversed(self._dependents), range(len(self.network.nodes)))
        return next(v for v in candidates if v is not None and v != self._x and v not in observed)

    def _shade(self) -> Moment:
        others, name = self._dependents[1:], self._notation.label(self._x)
        apart = len(self.network.nodes) - len(self._separation.observed) - len(self._dependents)
        sentence = (
            f"{name} can depend on the {plural(len(others), 'shaded variable')}"
            if others
            else f"{name} depends on no unobserved variable"
        )
        sentence += f"{self.context.given}."
        if others and apart:
            sentence += f" It is d-separated from, and so independent of, the other {apart:,}."
        picture = NetworkPicture(dependent=self._named(others))
        return simple_moment(DEPENDENTS, sentence, (), picture)

    def _trail(self, t: int) -> Moment:
        trail = self._trails[t]
        blockers = self._separation.blockers(trail)
        heading = f"Trail {t + 1} is {'blocked' if blockers else 'open'}"
        sentence = trail_reason(self.context, self._separation, trail)
        caption = Caption(heading, sentence, (escape(self._notation.trail(trail)),))
        return Moment(Frame((caption,), (self._drawn([trail]),), (self._listing(t),)))

    def _verdict(self) -> Moment:
        given, trails = self.context.given, self._trails
        active = [trail for trail in trails if not self._separation.blockers(trail)]
        if active:
            sentence = (
                f"One open trail is enough: {self._pair} are not d-separated{given}, "
                "so the graph does not make them independent."
            )
        else:
            reason = "Every trail is blocked" if trails else "No trail joins them"
            sentence = f"{reason}, so {self._pair} are d-separated, and independent{given}."
        caption = Caption(VERDICT, sentence, self._statement())
        listings = (self._listing(None),) if trails else ()
        return Moment(Frame((caption,), (self._drawn(active[:1] or trails),), listings))

    def _moralise(self) -> Moment:
        sentence = (
            f"A second test needs no trails. Keep {self._pair}, the findings and their ancestors; "
            "marry the parents of each, and drop the directions."
        )
        roots = self._separation.informed | {self._x, self._y}
        formula = self._notation.ancestral_set(roots, self._ancestral)
        dag = replace(self._moral, directed=True, marriages=())
        return Moment(
            Frame((Caption("The moral-graph test", sentence, formula),), (dag, self._moral))
        )

    def _cut(self) -> Moment:
        observed = self._named(self._separation.observed)
        cut = self._edges_at(observed, self._moral.marriages)
        trail = self._separation.active_trail(self._x, self._y)
        path = self._moral_path(trail) if trail else []
        sentence = "Remove the observed nodes. " if observed else "Nothing is observed. "
        sentence += (
            f"A path still joins {self._pair}, so they are not d-separated, as the trails showed."
            if path
            else f"No path joins {self._pair}, so they are d-separated, as the trails showed."
        )
        moral = replace(
            self._moral, faded_edges=cut, lit_edges=frozenset(self._edges(pairwise(path)))
        )
        route = (series(map(self._notation.label, path), " – "),) if path else self._statement()
        dag = replace(self._drawn([trail] if trail else self._trails), observable=False)
        return Moment(Frame((Caption("The moral-graph test", sentence, route),), (dag, moral)))

    def _moral_path(self, trail: Trail) -> list[int]:
        """An active trail passes each observed collider by the marriage of its two parents."""
        return [v for v in trail if v not in self._separation.observed]

    @cached_property
    def _moral(self) -> NetworkPicture:
        kept, ends = self._named(self._ancestral), self._named([self._x, self._y])
        return NetworkPicture(
            directed=False,
            observable=False,
            places=self.context.close_up(kept),
            lit=ends,
            focus=ends,
            faded=frozenset(self.network.variables) - kept,
            marriages=self._edges(marriages(self.network, self._ancestral)),
        )

    @cached_property
    def _backdrop(self) -> NetworkPicture:
        ends = self._named([self._x, self._y])
        separation = self._separation
        openers = (
            separation.opening_path(v)
            for trail in self._trails
            for v, junction in separation.junctions(trail).items()
            if junction is Junction.COLLIDER
        )
        on_trails = ends | self._named(chain(*self._trails, *openers))
        return NetworkPicture(places=self.context.close_up(on_trails), lit=ends, focus=ends)

    def _drawn(self, trails: Sequence[Trail]) -> NetworkPicture:
        blocking = self._named(chain(*map(self._separation.blockers, trails)))
        return replace(
            self._backdrop,
            blocking=blocking,
            lit_edges=frozenset(self._edges(chain(*map(pairwise, trails)))),
            focus=self._backdrop.focus | self._named(chain(*trails)),
        )

    def _statement(self) -> Formula:
        x, y = (escape(self._notation.label(v)) for v in (self._x, self._y))
        given = (" | ", series(self.context.described())) if self.context.query.evidence else ()
        return (f"{'' if self.independent else 'Not implied: '}{x} ⊥ {y}", *given)

    def _listing(self, marked: int | None) -> Listing:
        rows = []
        for number, trail in enumerate(self._trails, 1):
            blockers = map(self._notation.label, self._separation.blockers(trail))
            rows.append((str(number), self._notation.trail(trail), ", ".join(blockers) or "(open)"))
        title = plural(len(rows), "trail") if self._complete else f"{len(rows)} of the many trails"
        return Listing(title, ("", "Trail", "Blocked by"), tuple(rows), 3, marked=marked)

    def summary(self) -> Listing:
        return self._listing(None)


def trail_reason(context: WalkContext, separation: Separation, trail: Trail) -> str:
    """Why the trail is blocked or open, in a sentence or two."""
    label, junctions = context.notation.label, separation.junctions(trail)
    if not junctions:
        return "An arc joins them, and nothing can block that."
    if blockers := separation.blockers(trail):
        v, *others = blockers
        why = {
            Junction.CHAIN: "is observed, and the arrows pass through it (a chain)",
            Junction.FORK: "is an observed common cause (a fork)",
            Junction.COLLIDER: "is a collider (the arrows meet) with no finding at or below it",
        }[junctions[v]]
        return (
            f"{label(v)} {why}."
            + f" The trail is also blocked at {listed(map(label, others))}." * bool(others)
        )
    colliders = (v for v, junction in junctions.items() if junction is Junction.COLLIDER)
    opened = [
        f"{label(path[0])} ({label(path[-1]) if path[1:] else 'it'} has a finding)"
        for path in map(separation.opening_path, colliders)
    ]
    if not opened:
        return "The arrows never meet, and nothing between its ends is observed."
    rest = " Nothing else between its ends is observed." * (len(opened) < len(junctions))
    return f"A finding at or below a collider opens it, as at {listed(opened)}.{rest}"
