from pathlib import Path

import pytest

from bnexplorer.formats import load

SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture(params=sorted(SAMPLES.iterdir()), ids=lambda path: path.name)
def sample(request):
    return request.param


@pytest.fixture
def load_text(tmp_path):
    def load_text(text):
        path = tmp_path / "network"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load(path)

    return load_text


@pytest.fixture
def load_edited(load_text):
    """Load a sample with one piece of its text replaced."""

    def load_edited(name, old, new):
        text = (SAMPLES / name).read_text(encoding="utf-8")
        assert old in text
        return load_text(text.replace(old, new, 1))

    return load_edited
