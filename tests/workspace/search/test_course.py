from itertools import islice

import pytest

from bnexplorer.experiments.generator import Recipe, generate
from bnexplorer.graphs.ordering import Heuristic
from bnexplorer.inference.ordering_search import Measure, SearchSettings
from bnexplorer.workspace.documents import read_sample
from bnexplorer.workspace.search import course as recording
from bnexplorer.workspace.search import words
from bnexplorer.workspace.search.course import Ending, RecordedSearch

NETWORK = generate(Recipe(30, 2.5, 3.5))


def finish(network, settings, seconds=60):
    return list(RecordedSearch(network, settings).run(seconds, by_rule=True))[-1]


@pytest.mark.parametrize("measure", Measure)
def test_the_record_stays_small_and_keeps_what_matters(measure):
    search = RecordedSearch(NETWORK, SearchSettings(measure=measure))
    every = [course.last for course in islice(search.run(60, by_rule=False), 1000)]
    course = search.course
    assert course.outcomes.total() == course.last.number == 1000
    assert len(course.points) < 300
    assert course.rule_stop is next(each for each in every if each.verdict.stop)
    assert all(each in course.points for each in every if each.improved or each is course.rule_stop)
    assert getattr(course.best.size, measure) == min(getattr(i.size, measure) for i in every)


def test_the_rule_is_explained_with_both_of_its_sides():
    course = finish(NETWORK, SearchSettings(queries=1))
    assert course.ending is Ending.RULE and course.last is course.rule_stop
    assert words.headline(course).startswith("The rule stopped the search")
    assert "answering 1 query with it" in words.reason(course)


@pytest.mark.parametrize("heuristic", [None, *Heuristic])
def test_a_chordal_network_needs_one_iteration(heuristic):
    course = finish(read_sample("cancer").network, SearchSettings(heuristic=heuristic))
    assert (course.ending, course.last.number) == (Ending.CHORDAL, 1)


def test_a_network_far_out_of_reach_is_given_up(monkeypatch):
    monkeypatch.setattr(recording, "OUT_OF_REACH_SECONDS", 0)
    course = finish(generate(Recipe(300, 4, 4)), SearchSettings())
    assert course.ending is Ending.OUT_OF_REACH
    assert "the rule would never stop" in words.reason(course)
