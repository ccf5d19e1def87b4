"""A comparison of VE and CTP in words and rows, the same in the window and in a report."""

from bnexplorer.formats.sheets import Entry, Sheet, Shown
from bnexplorer.inference.comparison import Comparison
from bnexplorer.inference.core.findings import TableTooLarge
from bnexplorer.inference.timing import Timing
from bnexplorer.model import Evidence, Network
from bnexplorer.model.display import format_bytes, format_count, format_seconds, plural

HEADERS = ("Engine", "Median time", "Fastest", "Slowest", "Multiplications", "Additions", "Memory")
_MOST_NAMED = 4


def timings(comparison: Comparison) -> Sheet:
    """Each engine's time and memory as a table. In CSV they are in seconds and bytes."""
    rows = [("VE", *_costs(comparison.ve)), ("CTP, cold", *_costs(comparison.ctp_cold))]
    if has_stored_messages(comparison):
        rows.append(("CTP, stored", *_costs(comparison.ctp_stored)))
    return Sheet(HEADERS, rows)


def has_stored_messages(comparison: Comparison) -> bool:
    return comparison.ctp_stored is not comparison.ctp_cold and not comparison.ctp_stored.refusal


def duration(timing: Timing) -> str:
    if timing.refusal:
        return "too large"
    return "over " * (not timing.complete) + format_seconds(timing.median)


def ve_in_brief(comparison: Comparison) -> str:
    text = _in_brief(comparison.ve, comparison)
    if comparison.ve.refusal or comparison.all_posteriors:
        return text
    return f"{text}, {plural(comparison.pruned, 'node')} pruned"


def ctp_in_brief(comparison: Comparison) -> str:
    text = _in_brief(comparison.ctp_cold, comparison, " cold")
    if not has_stored_messages(comparison):
        return text
    reused = plural(comparison.messages_reused, "message")
    return f"{text}, {duration(comparison.ctp_stored)} with {reused} reused"


def verdict(comparison: Comparison) -> str:
    """VE against CTP from empty ports, which does not depend on what was asked before."""
    ve, ctp = comparison.ve, comparison.ctp_cold
    if comparison.agree is False:
        return f"The answers differ by {comparison.difference:.1e}."
    if ve.refusal:
        return "Neither engine fits in memory." if ctp.refusal else "Only CTP fits in memory."
    return "Only VE fits in memory." if ctp.refusal else _faster(ve, ctp, "cold CTP")


def verdict_with_stored_messages(comparison: Comparison) -> str:
    if comparison.ve.refusal or not has_stored_messages(comparison):
        return ""
    return _faster(comparison.ve, comparison.ctp_stored, "CTP with its stored messages")


def why_undecided(seconds: float, other_seconds: float) -> str:
    """Why there is no winner, where noise does not tell the two times apart."""
    low, high = sorted([seconds, other_seconds])
    return "too close to call" if high <= 1.6 * low else "too noisy to call"


def refusals(comparison: Comparison) -> list[str]:
    """Why an engine could not answer."""
    engines = ("VE", comparison.ve), ("CTP", comparison.ctp_cold)
    return [f"{name}: {timing.refusal}" for name, timing in engines if timing.refusal]


def describe_question(network: Network, evidence: Evidence, targets: tuple[str, ...]) -> str:
    """Such as "Lung cancer, given X-ray = abnormal"."""
    asked = _listed([network.node(target).label for target in targets], ", ") or "All posteriors"
    return f"{asked}, given {_listed(evidence.describe(network), '; ') or 'no evidence'}"


def _listed(items: list[str], separator: str) -> str:
    """The last few items, which are those in which a question differs from the one before."""
    if len(items) <= _MOST_NAMED + 1:
        return separator.join(items)
    return f"{separator.join(items[-_MOST_NAMED:])} and {len(items) - _MOST_NAMED:,} more"


def _in_brief(timing: Timing, comparison: Comparison, condition: str = "") -> str:
    if isinstance(timing.refusal, TableTooLarge):
        return f"needs a CPT of {format_bytes(timing.refusal.needed)}"
    if timing.refusal:
        return f"needs {format_bytes(timing.refusal.needed)}"
    text = duration(timing) + condition
    if timing.stopped_after is None:
        return text
    return f"{text} (stopped at {timing.stopped_after:,} of {comparison.posteriors:,})"


def _faster(ve: Timing, ctp: Timing, ctp_name: str) -> str:
    for fast, slow, winner, loser in ((ve, ctp, "VE", ctp_name), (ctp, ve, ctp_name, "VE")):
        if fast.clearly_beats(slow):
            ratio = slow.median / fast.median
            times = "over " * (not slow.complete) + f"{ratio:,.{1 if ratio < 10 else 0}f}×"
            return f"{winner[0].upper()}{winner[1:]} is {times} faster than {loser}."
    if ve.complete and ctp.complete:
        return f"VE and {ctp_name} are {why_undecided(ve.median, ctp.median)}."
    return f"Time ran out before VE and {ctp_name} could be told apart."


def _costs(timing: Timing) -> list[Entry]:
    if refusal := timing.refusal:
        return [*[Shown("–", None)] * 5, Shown(format_bytes(refusal.needed), refusal.needed)]
    times = timing.median, min(timing.seconds), max(timing.seconds)
    costs = [
        *(Shown(format_seconds(time), time) for time in times),
        *(Shown(format_count(count), count) for count in timing.operations),
        Shown(format_bytes(timing.peak_bytes), timing.peak_bytes),
    ]
    return [cost if timing.complete else Shown(f"> {cost.text}", None) for cost in costs]
