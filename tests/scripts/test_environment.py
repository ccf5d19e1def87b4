import pytest

from scripts import environment


@pytest.fixture
def commands(monkeypatch):
    """What set-up would have run."""
    commands = []
    monkeypatch.setattr(environment, "set_up", commands.append)
    return commands


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    for name in ("pyproject.toml", "constraints.txt", "python"):
        (tmp_path / name).touch()
    monkeypatch.setattr(environment, "ROOT", tmp_path)
    monkeypatch.setattr(environment, "VENV", tmp_path)
    monkeypatch.setattr(environment, "PYTHON", tmp_path / "python")
    monkeypatch.setattr(environment.venv, "create", lambda *_, **__: None)
    return tmp_path


def test_a_library_that_does_not_load_names_its_package(monkeypatch):
    monkeypatch.setattr(environment, "QT_LIBRARIES", {"libnowhere.so.1": "libnowhere1"})
    assert "libnowhere1" in environment.missing_debian_packages()


def test_root_installs_packages(monkeypatch, commands):
    monkeypatch.setattr("os.geteuid", lambda: 0, raising=False)
    environment.install_debian_packages(["libegl1"])
    assert [command[1] for command in commands] == ["update", "install"]
    assert commands[1][-1] == "libegl1"


def test_anyone_else_is_given_the_command(monkeypatch, commands):
    monkeypatch.setattr("os.geteuid", lambda: 1000, raising=False)
    with pytest.raises(SystemExit, match=r"sudo apt-get install .* libegl1 libgl1"):
        environment.install_debian_packages(["libegl1", "libgl1"])
    assert not commands


def test_pip_runs_only_when_the_requirements_change(checkout, commands):
    for extras in ((), (), ("test",), (), ("test",)):
        environment.install_project(extras)
    assert [command[-1] for command in commands] == [".", ".[test]"]
    (checkout / "constraints.txt").write_text("numpy==2.4.6")
    environment.install_project(())
    assert len(commands) == 3


def test_going_back_to_earlier_requirements_installs_them_again(checkout, commands):
    for pins in ("numpy==2.4.5", "numpy==2.4.6", "numpy==2.4.5"):
        (checkout / "constraints.txt").write_text(pins)
        environment.install_project(())
    assert len(commands) == 3
