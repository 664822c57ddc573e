import subprocess
import sys

import pandas as pd
import pytest

from skt_desktop.cli import main


@pytest.fixture
def skt(capsys):
    def run(*arguments):
        status = main([str(each) for each in arguments])
        return status, "".join(capsys.readouterr())

    return run


def test_read_says_how_it_read_and_writes_plain_csv(skt, save, tmp_path):
    text = (
        "Studie\nid;Größe;seen;note\n007;1,5;31.12.2020;=1+1\n008;2,25;01.02.2021;\n009;?;02.02.2021;None\n"
    )
    path, out = save(text, encoding="utf-16"), tmp_path / "clean.csv"
    status, said = skt("read", path, "--out", out)
    assert status == 0
    assert all(part in said for part in ("3 rows, 4 columns", "semicolon", "comma", "Skipped 1 row", "Wrote"))
    assert out.read_bytes().decode().splitlines() == [
        "id,Größe,seen,note",
        "007,1.5,2020-12-31,'=1+1",
        "008,2.25,2021-02-01,",
        "009,,2021-02-02,None",
    ]
    assert "Replaced" in skt("read", path, "--out", out)[1]


def test_a_clean_copy_reads_as_the_table_did(skt, clinic, save, tmp_path):
    skt("read", save(clinic), "--out", tmp_path / "clean.csv")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "clean.csv"), clinic)


def test_no_input_is_replaced(skt, clinic, save):
    first, second = save(clinic), save(clinic, "other.csv")
    before = second.read_bytes()
    for target in (first, second):
        assert skt("read", first, "--append", second, "--out", target)[0] == 2
        assert target.read_bytes() == before


def test_an_ambiguity_names_its_option_which_settles_it(skt, save):
    path = save("a;b\n1,234;1\n2,500;0\n")
    assert skt("read", path) == (
        2,
        "skt: In column 'a', '1,234' could be 1.234 or 1234. Choose the decimal mark. "
        "The option is --decimal.\n",
    )
    assert "1234 to 2500" in skt("read", path, "--decimal", "point")[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--encoding", "klingon"], "no encoding 'klingon'"),
        (["--separator", "ab"], "one character"),
        (["--header-rows", "4-2"], "does not name the header rows"),
        (["--last-row", "1"], "above the data"),
        (["--where", "age"], "Write 'age' as"),
        (["--where", "height>3"], "no column 'height'"),
        (["--type", "age=colour"], "one of number, category"),
        (["--merge", "sex=a,b"], "COL=A,B:NEW"),
    ],
)
def test_a_bad_option_gets_one_line(options, message, skt, clinic, save):
    status, said = skt("read", save(clinic), *options)
    assert (status, said.count("\n")) == (2, 1)
    assert message in said


def test_fit_holds_back_the_follow_up_and_counts_events_by_a_time(skt, followed, save, tmp_path):
    start = "fit", save(followed), "--out", tmp_path / "out"
    said = skt(*start, "--outcome", "died")[1]
    assert "(it is a follow-up time, which is known only afterwards): 'followup_months'" in said
    assert "--event-by" in said
    assert "was brought back" in skt(*start, "--outcome", "died", "--use", "followup_months")[1]

    said = skt(*start, "--event-if", "died>=1", "--event-by", "24")[1]
    is_short = (followed["died"] == 0) & (followed["followup_months"] < 24)
    assert f"leaves out {is_short.sum()} rows" in said
    predictions, kept = pd.read_csv(tmp_path / "out" / "predictions.csv"), followed[~is_short]
    assert predictions["row"].tolist() == (kept.index + 1).tolist()
    assert predictions["observed"].tolist() == (kept["died"] * (kept["followup_months"] <= 24)).tolist()
    assert set(pd.read_csv(tmp_path / "out" / "terms.csv")["term"]) <= {"age", "stage"}


def test_read_loads_neither_qt_nor_the_learners(clinic, save):
    script = (
        "import sys; from skt_desktop.cli import main; main(sys.argv[1:]); "
        "sys.exit(any(name in sys.modules for name in ('PySide6', 'sklearn')))"
    )
    assert (
        subprocess.run([sys.executable, "-c", script, "read", save(clinic)], capture_output=True).returncode
        == 0
    )
