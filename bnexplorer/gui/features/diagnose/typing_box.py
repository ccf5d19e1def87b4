"""The box in which a few letters of a variable and its state enter a finding."""

import re
from contextlib import suppress
from typing import NamedTuple

from PySide6.QtCore import QStringListModel
from PySide6.QtWidgets import QCompleter, QLineEdit

from bnexplorer.data.notation import parse_named_finding
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.model import BNExplorerError, Finding, Network, Observed
from bnexplorer.model.evidence import describe_finding
from bnexplorer.model.value import remember_last
from bnexplorer.workspace.commands import exploring

MOST_SUGGESTIONS = 50

_OTHER_THAN_OBSERVED = re.compile(r"!=|[≠~<>≤≥]|\bdo\s*\(", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")

Suggestion = tuple[str, Finding]


def suggestions(network: Network, text: str) -> list[Suggestion]:
    """The finding as a command would read it, then those in which each typed word begins a word."""
    found: list[Suggestion] = []
    with suppress(BNExplorerError):
        found.append(parse_named_finding(network, text))
    if _OTHER_THAN_OBSERVED.search(text):
        return found  # To match its words alone would drop the sign.
    if typed := _WORD.findall(text.casefold()):

        def rank(observation: _Observation) -> tuple[bool, int, int]:
            """Naming the state counts most, then whole words, then a short name."""
            words, of_state, _ = observation
            whole = sum(f" {word} " in words for word in typed)
            return (
                not any(f" {word}" in of_state for word in typed),
                -whole,
                len(words) - len(of_state),
            )

        matches = [
            o for o in _observations(network) if all(f" {word}" in o.words for word in typed)
        ]
        found += [match.suggestion for match in sorted(matches, key=rank)]
    return list(dict.fromkeys(found))[:MOST_SUGGESTIONS]


class _Observation(NamedTuple):
    words: str
    """Of the variable and the state. Spaces surround each, for a quick search."""
    of_state: str
    suggestion: Suggestion


@remember_last
def _observations(network: Network) -> list[_Observation]:
    def words(*texts: str) -> str:
        return f" {' '.join(_WORD.findall(' '.join(texts).casefold()))} "

    return [
        _Observation(of_variable + of_state, of_state, (node.name, Observed(state)))
        for node in network.nodes
        if node.has_states
        for of_variable in [words(node.label, node.name)]
        for state, of_state in zip(
            node.states, map(words, node.state_labels, node.states), strict=True
        )
    ]


class FindingBox(QLineEdit):
    def __init__(self, shell: Shell) -> None:
        super().__init__(placeholderText="Type a finding: part of its name and its state")
        self.setAccessibleName("Type a finding")
        self._shell = shell
        self._suggested: dict[str, Suggestion] = {}
        self._lines = QStringListModel(self)
        self._completer = QCompleter(self._lines, self, maxVisibleItems=12)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setWidget(self)
        self._completer.activated.connect(self._enter)
        self.textEdited.connect(self._suggest)
        self.returnPressed.connect(self._on_return)

    def _suggest(self) -> None:
        network, self._suggested = self._shell.state.network, {}
        for variable, finding in suggestions(network, self.text()):
            line = describe_finding(network, variable, finding)
            self._suggested[f"{line} ({variable})" if line in self._suggested else line] = (
                variable,
                finding,
            )
        self._lines.setStringList(list(self._suggested))
        self._completer.complete()
        if popup := self._completer.popup():
            popup.setCurrentIndex(self._completer.completionModel().index(0, 0))

    def _on_return(self) -> None:
        """Only a line that is on show is entered, so that no finding comes as a surprise."""
        popup = self._completer.popup()
        if popup and popup.isVisible():
            self._enter(popup.currentIndex().data())
        elif self.text().strip():
            self._suggest()
            if not self._suggested:
                self._shell.notify(f"No finding matches “{self.text().strip()}”.")

    def _enter(self, line: str) -> None:
        if suggestion := self._suggested.get(line):
            self.setText("")  # Unlike `clear`, this leaves no typing to undo.
            self._suggest()
            self._shell.do(exploring.enter_finding, *suggestion)
