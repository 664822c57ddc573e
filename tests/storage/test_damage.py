import errno
import hashlib
import io
import json
import os
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from skt_desktop.core.errors import FileError
from skt_desktop.core.monitor import Cancelled, Monitor
from skt_desktop.workflows.models import model_of, model_writer, open_model
from skt_desktop.workflows.project import Project
from skt_desktop.workflows.project_file import open_project, save_project
from skt_desktop.workflows.writing import write_files

HERE = Path(__file__).parent
LOADERS = {"sktproj": open_project, "sktmodel": open_model}
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="It needs fork and resource limits")


@pytest.fixture(params=LOADERS)
def good(request, binary_run, tmp_path):
    path = tmp_path / "work" / f"good.{request.param}"
    if request.param == "sktproj":
        save_project(Project(binary_run.request).keeping(binary_run), path)
    else:
        write_files({path: model_writer(model_of(binary_run))}, [])
    return path


def load(path):
    return LOADERS[path.suffix[1:]](path)


def repack(path, change, *, forges=True):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    header = json.loads(members.pop("header.json"))
    change(members, header)
    if forges:
        header["sha256"] = {name: hashlib.sha256(data).hexdigest() for name, data in members.items()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in (members | {"header.json": json.dumps(header)}).items():
            archive.writestr(name, data)


def npy(descr, shape):
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(file, {"descr": descr, "fortran_order": False, "shape": shape})
    return file.getvalue()


def in_content(old, new):
    def change(members, _):
        assert old in members["content.json"]
        members["content.json"] = members["content.json"].replace(old, new)

    return change


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m, h: h.update(version=99), "newer SKT, in version 99 .* Update SKT"),
        (lambda m, h: h.update(version="1"), "damaged"),
        (lambda m, h: m.update({"float64.npy": npy("<f8", (10**12,))}), "damaged"),
        (lambda m, h: m.update({"float64.npy": npy("|O", (1,)) + b"cos\nsystem\n."}), "damaged"),
        (
            lambda m, h: m.update({"float64.npy": npy("<f8", (5 * 10**6,)) + bytes(4 * 10**7)}),
            "would unpack to more",
        ),
        (lambda m, h: m.update({f"{k}.npy": b"" for k in range(5000)}), "damaged"),
        (lambda m, h: m.update({"content.json": b"[" * 10**6}), "damaged"),
        (lambda m, h: m.pop("int64.npy"), "damaged"),
        (in_content(b'"SupanovaClassifier"', b'"os.system"'), "damaged"),
        (in_content(b'"terms_":', b'"__class__":'), "damaged"),
        (in_content(b'"max_terms":40', b'"max_terms":NaN'), "damaged"),
    ],
)
def test_a_hostile_or_newer_file_is_refused_by_name(good, change, message):
    repack(good, change)
    with pytest.raises(FileError, match=f"'{good.name}' .*{message}"):
        load(good)


def test_repacking_is_harmless_and_editing_is_not(good):
    repack(good, lambda *_: None)
    assert load(good)
    repack(good, in_content(b"Sick", b"Sock"), forges=False)
    with pytest.raises(FileError, match="damaged"):
        load(good)


def test_the_other_format_a_folder_and_no_file_are_named(good):
    other = good.with_suffix(".sktmodel" if good.suffix == ".sktproj" else ".sktproj")
    with pytest.raises(FileError, match=r"No such file|File not found"):
        load(other)
    with pytest.raises(FileError, match=r"is an SKT \w+, not a"):
        load(good.rename(other))
    good.mkdir()
    with pytest.raises(FileError, match="not an SKT"):
        load(good)


@linux_only
def test_an_oversized_file_is_refused_unread(good):
    os.truncate(good, 17 * 10**9)
    with pytest.raises(FileError, match="is larger"):
        load(good)


@linux_only
def test_seeded_corruptions_are_refused_or_change_nothing(good):
    done = subprocess.run([sys.executable, HERE / "corrupting.py", good], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    counts = json.loads(done.stdout)
    assert counts["damaged"]["refused"] > 400
    assert counts["forged"]["refused"] > 40


@linux_only
def test_a_save_that_is_killed_leaves_a_whole_file(good):
    done = subprocess.run([sys.executable, HERE / "killing.py", good], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    *during, last = json.loads(done.stdout)
    assert during == [[-signal.SIGKILL, "earlier"]] * len(during) != []
    assert last == [-signal.SIGKILL, "later"]
    assert [path.name for path in good.parent.iterdir()] == [good.name]


def test_a_full_disk_or_a_stop_leaves_the_earlier_file_and_no_draft(good, binary_run, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    earlier, stopped = good.read_bytes(), Monitor(on_progress=lambda _: stopped.stop.set())
    with pytest.raises(Cancelled):
        save_project(Project(binary_run.request), good, stopped)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(FileError, match=r"No space left.*Free some space"):
        save_project(Project(binary_run.request), good)
    assert (good.read_bytes(), list(good.parent.iterdir())) == (earlier, [good])
