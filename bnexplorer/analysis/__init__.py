"""The analyst's next questions: why, what next, and what if."""

from bnexplorer.analysis.batch import Batch, answer_cases
from bnexplorer.analysis.comparison import CaseComparison, Difference, compare_cases
from bnexplorer.analysis.conflicts import Conflict, conflict, minimal_clash
from bnexplorer.analysis.effects import Effect, Effects, finding_effects
from bnexplorer.analysis.joint import Joint, MostProbable, explanation, joint_posterior
from bnexplorer.analysis.outlook import Candidate, Outlook, next_observations
from bnexplorer.analysis.spreadsheet import CaseRow, CaseSheet, parse_cases, read_cases
from bnexplorer.analysis.tornado import Entry, Sensitivity, sensitivity

__all__ = [
    "Batch",
    "Candidate",
    "CaseComparison",
    "CaseRow",
    "CaseSheet",
    "Conflict",
    "Difference",
    "Effect",
    "Effects",
    "Entry",
    "Joint",
    "MostProbable",
    "Outlook",
    "Sensitivity",
    "answer_cases",
    "compare_cases",
    "conflict",
    "explanation",
    "finding_effects",
    "joint_posterior",
    "minimal_clash",
    "next_observations",
    "parse_cases",
    "read_cases",
    "sensitivity",
]
