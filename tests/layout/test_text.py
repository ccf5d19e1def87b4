import pytest

from bnexplorer.layout.text import LEADING, ems, fitted, wrapped


@pytest.mark.parametrize(
    ("name", "width", "lines"),
    [
        ("History of viral hepatitis", 7, ("History of", "viral hepatitis")),
        ("AreaMesoALS", 4, ("Area", "Meso", "ALS")),
        ("Sensor12", 3, ("Sensor", "12")),
        ("DIFFN_ULND5_BLOCK", 7, ("DIFFN_", "ULND5_", "BLOCK")),
        ("upper_pain", 4, ("upper_", "pain")),
        ("hyperbilirubinemia", 4, ("hyperbilirubinemia",)),
        ("肺炎の疑い", 3, ("肺炎の", "疑い")),
    ],
)
def test_names_break_between_words(name, width, lines):
    assert wrapped(name, width).lines == lines


def test_a_word_is_broken_only_to_stay_legible():
    assert fitted("Choledocholithotomy", 110, 60, 20, 11)[1] == ("Choledocholithotomy",)
    size, lines = fitted("Choledocholithotomy", 110, 60, 20, 18)
    assert size == 18 and "".join(lines).replace("-", "") == "Choledocholithotomy"
    assert len(lines) * size * LEADING <= 60 and max(map(ems, lines)) * size < 110 / 0.8
