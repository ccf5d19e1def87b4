import csv
import io

import numpy as np
import pytest

from bnexplorer.formats.sheets import Sheet, Shown
from bnexplorer.model import BNExplorerError

SHEET = Sheet(
    ("Name", "P"),
    [
        ('a,"b"\n肺', Shown("33.3 %", np.float64(1) / 3)),
        ("<i>|é_50%&\\", -0.25),
        ("[x]", None),
    ],
)


def parsed(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def test_csv_keeps_text_and_full_precision():
    header, first, second, third = parsed(SHEET.csv())
    assert header == ["Name", "P"]
    assert (first[0], float(first[1])) == ('a,"b"\n肺', 1 / 3)
    assert (second[1], third) == ("-0.25", ["[x]", ""])


@pytest.mark.parametrize("text", ["=1+1", "+a", "-1+2", "@x", " =1", "\t=1"])
def test_text_never_becomes_a_formula(text):
    assert parsed(Sheet([text], [[text], [Shown("", text)]]).csv()) == [[f"'{text}"]] * 3


def test_a_signed_number_in_text_stays_a_number():
    assert parsed(Sheet(["-5"], [["+1.5 %"]]).csv()) == [["-5"], ["+1.5 %"]]


def test_markdown_has_a_line_for_each_row_and_no_markup():
    lines = [" ".join(line.split()) for line in SHEET.markdown().splitlines()]
    assert lines[1].endswith("-: |")
    assert lines[2:] == ['| a,"b" 肺 | 33.3 % |', r"| \<i\>\|é\_50%\&\\ | -0.25 |", r"| \[x\] | |"]


def test_latex_escapes_its_special_signs():
    lines = [" ".join(line.split()) for line in SHEET.latex().splitlines()]
    assert r"\begin{tabular}{lr}" in lines
    assert r"$<$i$>$$|$é\_50\%\&\textbackslash{} & -0.25 \\" in lines
    assert r"{[}x{]} & \\" in lines


def test_latex_needs_no_unicode_for_the_formulas_of_a_walk_and_joins_no_signs():
    latex = Sheet(["δ(a) λ(b) f₁₂(c, … 3 more) m[C1→C2]"], [["--x !` ?`"]]).latex()
    assert latex.isascii() and "--" not in latex and "`" not in latex


def test_the_suffix_chooses_the_notation(tmp_path):
    SHEET.save(tmp_path / "a.CSV")
    assert (tmp_path / "a.CSV").read_bytes() == SHEET.csv().encode("utf-8-sig")
    with pytest.raises(BNExplorerError, match=r"\.tex"):
        SHEET.save(tmp_path / "a.xls")
