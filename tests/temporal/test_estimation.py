from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from bnexplorer import Evidence, InvalidNetwork, UnknownName, temporal
from bnexplorer.workspace.gallery import sample
from tests import oracle
from tests.temporal.networks import random_dynamic_network

UMBRELLA = sample("umbrella").load()


def umbrellas(days):
    return {f"Umbrella[{t}]": "yes" if day == "y" else "no" for t, day in enumerate(days)}


def test_the_textbooks_figures():
    evidence = umbrellas("yy")
    filtered = temporal.filtered(UMBRELLA, evidence, "Rain")["Rain"][:, 0]
    smoothed = temporal.smoothed(UMBRELLA, evidence, "Rain")["Rain"][:, 0]
    assert_allclose(filtered[:3], [0.818, 0.883, 0.653], atol=5e-4)
    assert_allclose(smoothed[:3], [0.883, 0.883, 0.653], atol=5e-4)
    sequence = temporal.most_probable_sequence(UMBRELLA, umbrellas("yynyy"), "Rain")
    assert sequence == {"Rain": ("yes", "yes", "no", "yes", "yes")}


@given(st.integers(0, 999))
def test_filtering_and_smoothing_agree_with_enumeration(seed):
    network, rng = random_dynamic_network(seed, slices=4), np.random.default_rng(seed)
    times = [t for t in range(4) if rng.random() < 0.6]
    evidence = {f"Seen[{t}]": str(rng.choice(["a", "b"])) for t in times}
    smoothed = temporal.smoothed(network, evidence, ["Hidden"])["Hidden"]
    filtered = temporal.filtered(network, evidence, ["Hidden"])["Hidden"]
    for t in range(4):
        so_far = {f"Seen[{s}]": evidence[f"Seen[{s}]"] for s in times if s <= t}
        for found, known in ((smoothed, evidence), (filtered, so_far)):
            wanted = oracle.posteriors(network.unroll(), Evidence(known))[f"Hidden[{t}]"]
            assert_allclose(found[t], wanted, atol=1e-12)


@given(st.lists(st.sampled_from("yn?"), min_size=0, max_size=7))
def test_the_sequence_is_as_likely_as_viterbis(days):
    days = [*days, "y"]
    evidence = {k: v for (k, v), d in zip(umbrellas(days).items(), days, strict=True) if d != "?"}
    move = np.array([[0.7, 0.3], [0.3, 0.7]])
    sense = {"y": np.array([0.9, 0.2]), "n": np.array([0.1, 0.8]), "?": np.ones(2)}
    best = 0.5 * sense[days[0]]
    for day in days[1:]:
        best = (best[:, None] * move).max(axis=0) * sense[day]
    path = temporal.most_probable_sequence(UMBRELLA, evidence, "Rain")["Rain"]
    states = [int(state == "no") for state in path]
    chance = 0.5 * np.prod([sense[day][state] for day, state in zip(days, states, strict=True)])
    assert chance * move[states[:-1], states[1:]].prod() == pytest.approx(best.max())


def test_a_long_series_does_not_underflow():
    days = "yn" * 400
    network = replace(UMBRELLA, slices=len(days))
    belief, wanted = np.array([0.5, 0.5]), []
    for day in days:
        belief = belief @ [[0.7, 0.3], [0.3, 0.7]] * ([0.9, 0.2] if day == "y" else [0.1, 0.8])
        wanted.append(belief := belief / belief.sum())
    assert_allclose(temporal.filtered(network, umbrellas(days), "Rain")["Rain"], wanted)
    assert_allclose(temporal.smoothed(network, umbrellas(days), "Rain")["Rain"][-1], wanted[-1])


def test_a_static_variable_has_no_course():
    with pytest.raises(InvalidNetwork, match="'Site' is not repeated"):
        temporal.smoothed(random_dynamic_network(0), {}, "Site")


@pytest.mark.parametrize("estimate", [temporal.filtered, temporal.smoothed])
def test_a_finding_past_the_last_slice_is_refused(estimate):
    with pytest.raises(UnknownName, match=r"Umbrella\[99\]"):
        estimate(UMBRELLA, {"Umbrella[99]": "yes"}, "Rain")
