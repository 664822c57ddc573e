import importlib
import re
import tomllib
from pathlib import Path

import pytest

from skt_desktop.core import system

ROOT = Path(__file__).parents[2]


@pytest.fixture
def environment(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")
    return importlib.import_module("environment")


def pins(name):
    lines = (ROOT / "packaging" / name).read_text().splitlines()
    return dict(line.split(" ;")[0].split("==") for line in lines)


def test_every_dependency_is_pinned_alike_for_users_and_tests():
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    assert {re.split("[<>=]", each)[0].lower() for each in dependencies} <= set(pins("requirements.txt"))
    assert pins("requirements.txt").items() <= pins("requirements-dev.txt").items()
    assert pins("requirements.txt").items() <= pins("requirements-build.txt").items()


def test_without_rights_the_install_line_is_printed(environment, monkeypatch, capsys):
    monkeypatch.setattr(system, "missing_packages", lambda for_window: ["libegl1", "libgl1"])
    monkeypatch.setattr(environment, "_apt_command", lambda: None)
    with pytest.raises(SystemExit, match="2"):
        environment._install_system_libraries(for_window=True)
    assert "apt-get install -y libegl1 libgl1" in capsys.readouterr().err


def test_with_rights_only_the_missing_libraries_are_installed(environment, monkeypatch):
    commands, answers = [], iter([["libegl1"], []])
    monkeypatch.setattr(system, "missing_packages", lambda for_window: next(answers))
    monkeypatch.setattr(environment, "_apt_command", lambda: ["apt-get"])
    monkeypatch.setattr(environment, "_set_up", lambda *command: commands.append(command))
    environment._install_system_libraries(for_window=True)
    assert [(command[1], command[-1]) for command in commands] == [("update", "-qq"), ("install", "libegl1")]
