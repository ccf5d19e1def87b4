"""Engines that stay warm from one analysis to the next."""

from functools import lru_cache
from threading import get_ident

from bnexplorer.inference.api import Inference
from bnexplorer.model import Evidence, Network


def inference_given(network: Network, evidence: Evidence, memory_budget: int | None) -> Inference:
    """An engine that holds this evidence, on loan until the next call.

    The priors have one of their own, so that asking for them undoes no other work.
    """
    inference = _engine(network, memory_budget, (get_ident(), bool(evidence)))
    if inference.evidence != evidence:
        inference.set_evidence(evidence)
    return inference


@lru_cache(maxsize=2)
def _engine(network: Network, memory_budget: int | None, _borrower: object) -> Inference:
    return Inference(network, memory_budget=memory_budget)
