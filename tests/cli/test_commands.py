import json
import os
import subprocess
import sys

import pytest

from bnexplorer import load
from bnexplorer.cli.app import run
from bnexplorer.workspace.gallery import sample

ASIA = str(sample("asia").path)

AWKWARD = """network n {}
variable "a=b" { type discrete [2] { "x>=1", "é" }; }
variable "天气" { type discrete [2] { "晴", "雨" }; }
probability ("a=b") { table 0.25, 0.75; }
probability ("天气" | "a=b") { ("x>=1") 0.9, 0.1; ("é") 0.2, 0.8; }
"""


@pytest.fixture
def awkward(tmp_path):
    path = tmp_path / "réseau.bif"
    path.write_text(AWKWARD, "utf-8")
    return str(path)


def python(*arguments, **variables):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {k: v for k, v in os.environ.items() if k not in hidden} | variables
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize("engine", ["auto", "ve", "ctp"])
def test_query_gives_the_published_answer(capsys, engine):
    arguments = ["-e", "X-ray=abnormal", "-t", "Lung cancer", "--engine", engine, "--json"]
    assert run(["query", ASIA, *arguments]) == 0
    answer = json.loads(capsys.readouterr().out)
    expected = pytest.approx({"yes": 0.4887, "no": 0.5113}, abs=1e-4)
    assert answer["posteriors"] == {"Lung cancer": expected}
    assert 10 ** answer["log10_evidence"] == pytest.approx(0.11029, abs=1e-5)


def test_query_takes_awkward_names_in_any_locale_and_loads_no_qt(awkward):
    arguments = ["-X", "importtime", "-m", "bnexplorer", "query", awkward, "-e", "a=b=x>=1"]
    done = python(*arguments, "-t", "天气", PYTHONIOENCODING="ascii")
    assert done.stdout == "天气\n  晴  0.9\n  雨  0.1\nP(e) = 0.25\n"
    assert "numpy" in done.stderr and "PySide6" not in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["query", "missing.bif"], "missing.bif"),
        (["query", ASIA, "-e", "Smokr=yes"], "did you mean 'Smoker'"),
        (["query", ASIA, "-e", "Smoker=often"], "no state 'often'"),
        (["query", ASIA, "-e", "Smoker"], "VAR=STATE"),
        (["query", ASIA, "-e", "Smoker=yes", "-e", "Smoker=no"], "both 'yes' and 'no'"),
        (["query", ASIA, "-t", "Nothing"], "no variable 'Nothing'"),
        (["query", ASIA, "-e", "Lung cancer=yes", "-e", "TB or cancer=no"], "P(e) is 0"),
        (["query", ASIA, "--engine", "guess"], "no engine 'guess'"),
        (["query"], "FILE"),
        (["qeury"], "no file or command 'qeury'"),
        (["qeury", ASIA, "-t", "Smoker"], "no file or command 'qeury'"),
        (["convert", ASIA, "out.docx"], ".bif"),
        (["export", ASIA, "-o", "out.gif"], "svg"),
        (["export", ASIA, "-o", "out.png", "--view", "side"], "cliques"),
    ],
)
def test_an_error_is_one_line_on_standard_error(capsys, arguments, cause):
    assert run(arguments) != 0
    out, err = capsys.readouterr()
    assert out == "" and err.count("\n") == 1 and cause.casefold() in err.casefold()


def test_convert_keeps_the_network(awkward, tmp_path):
    assert run(["convert", awkward, str(tmp_path / "out.xml")]) == 0
    assert load(tmp_path / "out.xml").nodes == load(awkward).nodes


def test_convert_says_what_is_lost_and_can_refuse(awkward, tmp_path, capsys):
    out = tmp_path / "out.uai"
    assert run(["convert", awkward, str(out), "--strict"]) == 1
    assert not out.exists()
    assert run(["convert", awkward, str(out)]) == 0
    assert "Not kept:" in capsys.readouterr().err and load(out).sizes == (2, 2)


@pytest.mark.parametrize(("view", "text"), [("dag", "48.9"), ("window", "The answers agree")])
def test_export_needs_no_display(tmp_path, view, text):
    out = tmp_path / "out.svg"
    question = ["-e", "X-ray=abnormal", "-t", "Lung cancer"]
    done = python("-m", "bnexplorer", "export", ASIA, *question, "--view", view, "-o", str(out))
    assert done.returncode == 0, done.stderr
    assert text in out.read_text("utf-8")
