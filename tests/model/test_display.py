import pytest

from bnexplorer.model.display import (
    format_bytes,
    format_log10,
    format_percent,
    format_points,
    format_probability,
)


def test_only_certainty_reads_as_certain():
    shown = [format_percent(p) for p in (0, 1e-9, 0.489, 0.99999, 1)]
    assert shown == ["0", "<0.1", "48.9", ">99.9", "100"]
    assert format_probability(0.9999999) == ">0.9999"


def test_numbers_beyond_floats_are_shown():
    assert format_log10(-802.046952) == "8.98e-803"
    assert format_bytes(10**400) == "1.0e+400 B"


@pytest.mark.parametrize(
    ("change", "text"),
    [(0.123, "+12.3"), (-0.0004, "−0.04"), (1e-7, "<0.001"), (-1e-16, "0"), (-1, "−100")],
)
def test_points_keep_a_small_change_apart_from_none(change, text):
    assert format_points(change) == text
    assert format_points(change, signed=False) == text.lstrip("+−")
