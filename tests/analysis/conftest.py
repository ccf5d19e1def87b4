import pytest

from bnexplorer.analysis import circuit


@pytest.fixture(params=["standing", "pruned"])
def either_circuit(request, monkeypatch):
    """Small networks take the way of large ones too."""
    if request.param == "pruned":
        monkeypatch.setattr(circuit, "_standing", lambda *_: None)
