"""The options of validation and of the report, and the command that a report prints."""

import hashlib
import shlex

import pandas as pd
import pytest
from pypdf import PdfReader

from skt_desktop.cli import main


@pytest.fixture
def fit(clinic, followed, save, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = clinic.rename(columns={"dose": "it's a, dose"}).assign(
        part=clinic.index % 3, stage=[1, 2, 3, 9] * 40
    )
    save(table[:120], "my  table.csv")
    save(table[120:].assign(patient_id=table["patient_id"][:40].to_numpy()), "there.csv")
    save(table.to_csv(sep=";", decimal=",", index=False), "odd.csv", "cp1250")
    save(followed, "followed.csv")
    return lambda options: main(["fit", *shlex.split(options)])


def command_in(folder):
    return pd.read_csv(f"{folder}/run.csv").set_index("item")["value"]["Command"]


HERE = "'my  table.csv' --outcome status --event Sick --ignore score"


@pytest.mark.parametrize(
    "options",
    [
        f"{HERE} --repeats 2 --folds 3 --seed 7 --threshold 0.3 --expected-r2 0.4 --stability 19 --subgroup "
        "sex",
        f"{HERE} --bootstraps 20 --learner logistic --set stepwise=both --set 'always_include=\"it'\\''s a, "
        "dose\"'",
        f"{HERE} --site-column PART --type stage=category --merge stage=2,3:late --missing-in stage=9 "
        "--unit age=years",
        f"{HERE} --test-file there.csv --separate-test-patients --learner lda --learner grnn --set "
        "grnn.sigma=2",
        f"{HERE} --append there.csv --separate-patients --fold-column Site --learner lda --permutations 19",
        "odd.csv --separator semicolon --encoding cp1250 --missing 9 --event-if 'score>=21' --only age "
        "--test-share 0.3",
        "followed.csv --outcome died --event-by 24 --patient ''",
        "example:radiotherapy --outcome Pneumonitis --ignore Xerostomia --use Oesophagitis --learner lda",
    ],
)
def test_the_printed_command_gives_the_same_files(options, fit, tmp_path):
    assert fit(f"{options} --out first") == 0
    assert fit(command_in("first").removeprefix("skt fit ")) == 0
    first, again = (
        {path.name: path.read_bytes() for path in (tmp_path / out).glob("*.csv")}
        for out in ("first", "results")
    )
    assert first == again


def test_the_report_gives_the_hash_and_withholds_filters_and_identifiers(fit, tmp_path, pdf_text):
    options = "--where patient_id!=P007 --merge patient_id=P001:P002 --patient ''"
    assert fit(f"{HERE} {options} --out first") == 0
    text = pdf_text("first/report.pdf")
    assert hashlib.sha256((tmp_path / "my  table.csv").read_bytes()).hexdigest() in text.replace(" ", "")
    assert "--where '…'" in command_in("first")
    assert "Fill in each …" in text
    everything = text + "".join(path.read_text("utf-8") for path in (tmp_path / "first").glob("*.csv"))
    assert "P00" not in everything
    assert str(tmp_path) not in everything


def test_the_title_authors_notes_paper_and_parts_are_the_users(fit, pdf_text):
    options = (
        "--title 'V20<b & me' --authors 'Søren Ø.' --notes 'Adults only.' --paper Letter --omit cohort "
        "--omit model"
    )
    assert fit(f"{HERE} {options} --semicolons --out first") == 0
    reader, text = PdfReader("first/report.pdf"), pdf_text("first/report.pdf")
    assert (reader.metadata.title, reader.metadata.author) == ("V20<b & me", "Søren Ø.")
    assert [round(side) for side in reader.pages[0].mediabox[2:]] == [612, 792]
    assert text.startswith("V20<b & me Søren Ø. SUPANOVA model of status = Sick")
    assert "Adults only." in text
    assert "by choice: 'Cohort table' and 'The model'" in text
    assert not any(heading in text for heading in ("Characteristic", "The model in numbers"))
    assert pd.read_csv("first/metrics.csv", sep=";", decimal=",")["value"].dtype == float


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--folds 3 --test-share 0.2", "--folds and --test-share are different ways to validate"),
        ("--test-share 25", "must be a number from 0.05 to 0.9"),
        ("--fold-column patient_id", "is the patient column"),
        ("--site-column centre", "no column 'centre'"),
        ("--test-file there.csv", "The option is --separate-test-patients"),
        ("--test-file absent.csv", "absent.csv"),
        ("--test-sheet 2", "Add --test-file"),
        ("--threshold 15", "must be a number from 0.0001 to 0.9999"),
        ("--stability 5", "from 19 to 10,000"),
        ("--subgroup status", "cannot make subgroups"),
        ("--omit figures", "no part 'figures'"),
        ("--title " + "x" * 201, "at most 200 characters"),
    ],
)
def test_a_mistake_names_its_remedy(options, message, fit, capsys, tmp_path):
    assert fit(f"{HERE} {options} --out first") == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "first").exists()
