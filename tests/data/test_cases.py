from zipfile import ZipFile

import pytest

from bnexplorer.analysis import parse_cases, read_cases
from bnexplorer.data.delimited import parse_table
from bnexplorer.data.matching import match_rows
from bnexplorer.model import Case, Evidence, FormatError, Likelihood, Network, Node, RuledOut


def root(name, *states, title=""):
    return Node(name, states, [], [1 / len(states)] * len(states), title=title)


NETWORK = Network(
    [
        root("Smoker", "yes", "no"),
        root("dose_mg", "0.5", "1", "1000", title="Daily dose"),
        root("Rash", "None", "NA", "sévère"),
    ]
)
CLEAN = "case,Smoker,dose_mg,Rash\nAda,yes,0.5,None\nBo,,1,NA\nCy,no,,sévère\n"
CASES = (
    Case("Ada", Evidence({"Smoker": "yes", "dose_mg": "0.5", "Rash": "None"})),
    Case("Bo", Evidence({"dose_mg": "1", "Rash": "NA"})),
    Case("Cy", Evidence({"Smoker": "no", "Rash": "sévère"})),
)
UNTIDY = {
    "clean": CLEAN,
    "decimal commas": CLEAN.replace(",", ";").replace("0.5", "0,50"),
    "quoted decimal commas": CLEAN.replace("0.5", '"0,5"'),
    "tabs": CLEAN.replace(",", "\t"),
    "upper case": CLEAN.upper().replace("ADA", "Ada").replace("BO", "Bo").replace("CY", "Cy"),
    "spaces": CLEAN.replace(",", " ,\xa0").replace("dose_mg", "dose  mg"),
    "empty rows": "\n,,,\n" + CLEAN.replace("\n", "\n\n, ,,\n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "a title": "sep=,\nSmoker\nClinic; March, 2026\n\n" + CLEAN,
    "the node's title": CLEAN.replace("dose_mg", "Daily dose"),
    "a Markdown fence": f"Here they are:\n\n```csv\n{CLEAN}```\nHope this helps!\n",
    "a Markdown table": "".join(
        f"| {line.replace(',', ' | ')} |\n"
        for line in CLEAN.replace("Ada", "---,:--,--:,:-:\nAda").splitlines()
    ),
    "ruled lines": CLEAN.replace("Ada", "--------\nAda") + "========\n",
    "the end mark of DOS": CLEAN + "\x1a",
    "floats": CLEAN.replace(",1,", ",1.0,"),
    "markers of no value": CLEAN.replace("Bo,,", "Bo,NA,").replace("no,,", "no,?,"),
    "Windows": CLEAN.replace("\n", "\r\n"),
    "old Mac": CLEAN.replace("\n", "\r").rstrip(),
}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("kind", UNTIDY)
def test_untidy_files_give_the_clean_cases(tmp_path, kind, encoding):
    path = tmp_path / "cases.csv"
    path.write_bytes(UNTIDY[kind].encode(encoding))
    assert read_cases(NETWORK, path).cases == CASES


def test_a_pasted_row_needs_no_header_if_it_covers_every_variable():
    assert parse_cases(NETWORK, "\t1\tNA\r\n").cases == (Case("Case 1", CASES[1].evidence),)


def test_a_lone_column_keeps_its_decimal_commas():
    assert parse_cases(NETWORK, "dose_mg\n0,5").rows[0].evidence == Evidence({"dose_mg": "0.5"})


def test_cells_hold_all_three_kinds_of_finding():
    [row] = parse_cases(NETWORK, "Smoker;dose_mg;Rash\n~0,8 : 0,2;!=0,5;≠ none, na").rows
    assert list(row.evidence.values()) == [
        Likelihood((0.8, 0.2)),
        RuledOut(("0.5",)),
        RuledOut(("None", "NA")),
    ]


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("yess;;", "'Smoker' has no state 'yess'; did you mean 'yes'?"),
        ("None;;", "'Smoker' has no state 'None'"),
        (";1,000;", "'1,000' could mean '1' or '1000'."),
        ("~1:2:3;;", "The likelihood for 'Smoker' needs 2 weights"),
        ("~high;;", "A likelihood is written like"),
        ("!=yes,no;;", "Every state of 'Smoker' is ruled out."),
        ("yes;;no", "Two columns disagree about 'Smoker'."),
        ("yes;1;;stray", "'stray' is beyond the last column"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_are_read(row, problem):
    sheet = parse_cases(NETWORK, f"Title\n\nSmoker;dose_mg;smoker\n{row}\nno")
    [found] = sheet.problems
    assert found.startswith(f"Row 4: {problem}")
    assert sheet.cases == (Case("Case 2", Evidence({"Smoker": "no"})),)


def test_a_misspelt_header_spoils_the_rows_that_need_it():
    sheet = parse_cases(NETWORK, "Smokr,Rash\nyes,NA\n,NA")
    assert sheet.problems == ["Row 2: There is no variable 'Smokr'; did you mean 'Smoker'?"]
    assert len(sheet.cases) == 1


@pytest.mark.parametrize(
    ("titles", "cells", "doubted"),
    [
        ("Eruption", "Sévère", True),
        ("Eruption,Rash", "sévère,NA", False),
        ("Patient ID", "sévère", False),
        ("Insured", "yes", False),
        ("Ward", "1000", False),
    ],
)
def test_a_column_of_one_variables_states_is_not_passed_over(titles, cells, doubted):
    sheet = parse_cases(NETWORK, f"dose_mg,{titles}\n1,{cells}\n1,")
    assert ["states of 'Rash'" in problem for problem in sheet.problems] == [True] * doubted


def test_an_outcome_under_another_title_is_carried_beside_its_target():
    data = parse_table("Smoker,Seen\nyes,sévère", NETWORK)
    assert not match_rows(data, NETWORK, ["Rash"]).cases.problems


def test_an_opendocument_sheet_is_read(tmp_path):
    def cell(text):
        value = f'"float" office:value="{text}"' if text[:1].isdigit() else '"string"'
        typed = f" office:value-type={value}" * bool(text)
        return f"<table:table-cell{typed}><text:p>{text}</text:p></table:table-cell>"

    lines = ["".join(map(cell, line.split(","))) for line in CLEAN.splitlines()]
    rows = "".join(f"<table:table-row>{line}</table:table-row>" for line in lines)
    with ZipFile(tmp_path / "cases.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="Ward">{rows}</table:table>')
    assert read_cases(NETWORK, tmp_path / "cases.ods").cases == CASES


def test_whatever_is_not_a_finding_is_noted():
    sheet = parse_cases(NETWORK, "Ward 3\npatient,Smoker,Rash date\nAl,N/A,May\nAl,no,June")
    assert [case.name for case in sheet.cases] == ["Al", "Al (2)"]
    assert sheet.notes == (
        "Row 1 is above the header, so it is not a case.",
        "The column 'patient' is no variable, so it holds no findings.",
        "The column 'Rash date' is no variable, so it holds no findings.",
        "Where it is not a state, 'N/A' means no finding.",
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        ("Smoker,Rash\n", "no case below the header"),
        ("Smokr\nyes", "No row names a variable.*did you mean 'Smoker'"),
        ('Smoker,remark\nyes,"6 ft\nno,', "Row 2 opens a quotation mark"),
    ],
)
def test_a_table_that_cannot_be_read_says_why(text, cause):
    with pytest.raises(FormatError, match=cause):
        parse_cases(NETWORK, text)


@pytest.mark.parametrize(
    "footer", ["Total,,,", "\nExported 2026-12-01\n", "Source: ward 7,,,\nn = 3"]
)
def test_a_footer_is_noted_and_is_no_case(footer):
    sheet = parse_cases(NETWORK, CLEAN + footer)
    assert sheet.cases == CASES and "footer" in sheet.notes[0]


def test_a_fence_is_no_case_in_a_single_column_either():
    [case] = parse_cases(NETWORK, "```\nSmoker\nyes\n\n```\n").rows
    assert case.evidence == Evidence({"Smoker": "yes"})
    with pytest.raises(FormatError, match="no case below the header"):
        parse_cases(NETWORK, "Smoker\n```\n")


@pytest.mark.parametrize("line", ["---", "..."])
def test_a_line_of_signs_does_not_pass_for_a_case_without_findings(line):
    sheet = parse_cases(NETWORK, CLEAN + line)
    assert sheet.cases == CASES and sheet.problems[0].startswith("Row 5: It is not divided")


@pytest.mark.parametrize(("row", "name"), [("Di,,,", "Di"), ("No findings,?,,", "No findings")])
def test_the_last_case_may_have_no_findings(row, name):
    *_, last = parse_cases(NETWORK, CLEAN + row).cases
    assert last.name == name and not last.evidence


NUMBERED = Network(root(str(v), "0", "1") for v in range(4))
"""As in a UAI file, where every state is also the name of a variable."""


def test_a_case_is_not_taken_for_the_header_because_its_cells_name_variables():
    sheet = parse_cases(NUMBERED, "case,2,3\n3,0,1\n4,1,1\n")
    assert sheet.cases == (Case("3", {"2": "0", "3": "1"}), Case("4", {"2": "1", "3": "1"}))
    assert not sheet.notes


@pytest.mark.parametrize("header", ["", "0,1,2,3\n"])
def test_numbered_variables_need_no_header_either(header):
    sheet = parse_cases(NUMBERED, f"{header}0,0,1,1\n1,1,1,1\n")
    assert [list(row.evidence.observed.values()) for row in sheet.rows] == [[*"0011"], [*"1111"]]


@pytest.mark.parametrize("title", ["Run;3", "Run;3;;", "3"])
def test_a_title_that_names_a_numbered_variable_is_not_the_header(title):
    sheet = parse_cases(NUMBERED, f"{title}\n0;1;2\n1;0;1\n")
    assert sheet.cases == (Case("Case 1", {"0": "1", "1": "0", "2": "1"}),)


def test_a_netica_case_file_is_read_with_its_comments_and_notation(tmp_path):
    path = tmp_path / "cases.cas"
    path.write_text(
        "// ~->[CASE-1]->~\nIDnum  NumCases Smoker\tRash /* two\nlines */\n\n"
        "1 3 #1  {None, NA} // seen\n2 1 {no .2, yes 0.8}  ~{NA}\n"
    )
    assert read_cases(NETWORK, path).cases == (
        Case("1", {"Smoker": "no", "Rash": RuledOut("sévère")}),
        Case("2", {"Smoker": Likelihood((0.8, 0.2)), "Rash": RuledOut("NA")}),
    )


@pytest.mark.parametrize(
    ("text", "mark"),
    [("a\tb\n1,250\tx", ""), ("a;b\n1,250;0,5", ","), ("a;b\n1.5;x", "."), ('a,b\n"!=1,2",x', ".")],
)
def test_the_decimal_mark_is_taken_only_from_numbers_that_show_it(text, mark):
    assert parse_table(text).decimal_mark == mark
