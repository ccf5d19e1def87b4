"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bnexplorer.cli.app import COMMANDS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    pattern = rf"^```{language}\n(.*?)^```"
    return re.findall(pattern, page.read_text(encoding="utf-8"), re.S | re.M)


def commands(page):
    """Each command with the output that the page shows, if any. Unlabelled blocks are not run."""
    lines = "".join(blocks(page, "sh")).splitlines()
    shown = re.findall(r"^\$ (.*)\n((?:[^$\n].*\n)*)", "".join(blocks(page, "console")), re.M)
    found = [(line, "") for line in lines] + shown
    return [(line, output) for line, output in found if line.startswith("bnexplorer ")]


@pytest.fixture
def python(tmp_path):
    """Runs Python beside the gallery's files, and gives its output."""
    for folder in (tmp_path, tmp_path / "sample_networks"):
        shutil.copytree(ROOT / "sample_networks", folder, dirs_exist_ok=True)

    def run(*arguments):
        done = subprocess.run([sys.executable, *arguments], cwd=tmp_path, capture_output=True)
        assert done.returncode == 0, done.stderr.decode(errors="replace")
        return done.stdout.decode(errors="replace")

    return run


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_the_python_examples_run(page, python, tmp_path):
    (tmp_path / "example.py").write_text("\n".join(blocks(page, "python")), encoding="utf-8")
    python("example.py")


@pytest.mark.parametrize("page", list(filter(commands, PAGES)), ids=lambda page: page.name)
def test_the_commands_run_and_print_what_is_shown(page, python, tmp_path):
    for sheet in blocks(page, "text"):
        (tmp_path / "cases.csv").write_text(sheet, encoding="utf-8")
    for line, shown in commands(page):
        printed = python("-m", "bnexplorer", *shlex.split(line, comments=True)[1:])
        assert not shown or printed.splitlines() == shown.splitlines()


def test_every_command_is_listed():
    page = (ROOT / "docs" / "cli.md").read_text(encoding="utf-8")
    assert re.findall(r"^\| \[?`([a-z]+)[ `]", page, re.M) == list(COMMANDS)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
