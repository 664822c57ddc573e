import shutil

from skt_desktop.selftest import installation


def test_a_lost_icon_or_page_is_named(tmp_path, monkeypatch):
    for name in ("RESOURCES", "MANUAL"):
        monkeypatch.setattr(installation, name, shutil.copytree(getattr(installation, name), tmp_path / name))
    (check,) = installation.CHECKS
    assert check.judge(check.find(None)).has_passed
    (tmp_path / "RESOURCES/icons/down.svg").unlink()
    (tmp_path / "MANUAL/tables.md").unlink()
    assert check.find(None) == "Missing: down.svg, tables.md"
