import configparser
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The script is for Linux")
LINUX = Path(__file__).parents[2] / "packaging" / "linux"


@pytest.fixture
def unpacked(tmp_path):
    """The archive's folder, with stand-ins for the frozen programs and no permissions, as on a USB stick."""
    folder = shutil.copytree(LINUX, tmp_path / "clé USB" / "SKT", copy_function=shutil.copyfile)
    for name in ("skt-runtime/one", "licences/README.txt", "LICENSE.txt", "README.txt", "skt-desktop.svg"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch()
    for name in ("skt", "skt-desktop"):
        (folder / name).write_text(f'#!/bin/sh\necho {name} "$@"\n')
    return folder


@pytest.fixture
def home(tmp_path):
    (folder := tmp_path / 'Zoë "Z" $HOME').mkdir()
    return folder


def install(folder, home, *options):
    environment = {"HOME": str(home), "PATH": "/usr/bin:/bin"}
    command = ["sh", folder / "install.sh", *options]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_it_installs_a_command_and_a_menu_entry_and_uninstalls_only_its_own(unpacked, home):
    assert install(unpacked, home).returncode == 0
    installed = home / ".local/share/skt-desktop"
    assert subprocess.check_output([home / ".local/bin/skt", "fit"]) == b"skt fit\n"
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(home / ".local/share/applications/skt-desktop.desktop", "utf-8")
    unescaped = re.sub(r"\\([$`])", r"\1", entry["Desktop Entry"]["Exec"].replace("\\\\", "\\"))
    assert shlex.split(unescaped) == [str(installed / "skt-desktop"), "%f"]

    (installed / "mine.sktproj").touch()
    (unpacked / "skt-runtime/one").rename(unpacked / "skt-runtime/two")
    assert install(unpacked, home).returncode == 0
    assert [path.name for path in (installed / "skt-runtime").iterdir()] == ["two"]

    assert install(installed, home, "--uninstall").returncode == 0
    assert [path.name for path in installed.iterdir()] == ["mine.sktproj"]
    assert [path for path in home.rglob("*skt*") if installed not in (path, path.parent)] == []


def test_half_an_archive_leaves_the_installed_copy_working(unpacked, home):
    install(unpacked, home)
    shutil.rmtree(unpacked / "licences")
    done = install(unpacked, home)
    assert (done.returncode, "Unpack the whole archive" in done.stderr) == (2, True)
    assert subprocess.check_output([home / ".local/bin/skt"]) == b"skt\n"


def test_another_program_named_skt_is_left(unpacked, home):
    (other := home / ".local/bin/skt").parent.mkdir(parents=True)
    other.write_text("theirs")
    assert "was left" in install(unpacked, home).stdout
    install(unpacked, home, "--uninstall")
    assert other.read_text() == "theirs"
