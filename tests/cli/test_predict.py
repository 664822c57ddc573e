import pandas as pd
import pytest

from skt_desktop.cli import main


@pytest.fixture
def fit(qapp, clinic, save, tmp_path, capsys):
    def run(*more):
        table = save(clinic.drop(columns="score"))
        assert (
            main(
                [
                    "fit",
                    str(table),
                    "--outcome",
                    "status",
                    "--event",
                    "sick",
                    "--out",
                    str(tmp_path / "fit"),
                    *more,
                ]
            )
            == 0
        )
        return capsys.readouterr().out

    return run


@pytest.fixture
def predict(fit, tmp_path, capsys):
    fit("--threshold", "0.15")

    def run(table, out=tmp_path / "out.csv", model=tmp_path / "fit" / "supanova.sktmodel"):
        status = main(["predict", str(model), str(table), "--out", str(out)])
        return status, "".join(capsys.readouterr())

    return run


def test_fit_skips_a_model_that_holds_rows_unless_told(fit, tmp_path):
    def models():
        return sorted(path.stem for path in (tmp_path / "fit").glob("*.sktmodel"))

    assert "Skipped grnn.sktmodel, since it would hold training patients’ rows" in fit(
        "--learner", "grnn", "--learner", "lda"
    )
    assert models() == ["lda"]
    assert "Left lda.sktmodel from an earlier fit" in fit("--learner", "grnn", "--include-training-rows")
    assert models() == ["grnn", "lda"]


def test_there_is_a_line_for_each_row(predict, save, tmp_path):
    table = save("id;sex;age;dose\n=1+1;Male;70;52,5\nB;male;630;40\nC;female;;20\n", "new.csv")
    status, text = predict(table)
    found = pd.read_csv(tmp_path / "out.csv")
    assert (status, found["row"].tolist(), found["predicted"].isna().tolist()) == (
        0,
        [1, 2, 3],
        [False, True, False],
    )
    assert (found["patient"][0], found["threshold"][0], found["outcome"][0]) == (
        "'=1+1",
        0.15,
        "status = Sick",
    )
    assert "Refused 1 row: 'age' lies far outside" in text
    assert "Replaced" in predict(table)[1]
    assert [path.name for path in tmp_path.glob("out*")] == ["out.csv"]


def test_an_absent_column_is_named_in_every_line_and_in_the_error(predict, save, tmp_path):
    status, text = predict(save("sex,age\nmale,70\n", "new.csv"))
    assert (status, pd.read_csv(tmp_path / "out.csv")["status"].tolist()) == (
        2,
        ["refused: 'dose' is not in the table"],
    )
    assert "No row could be scored: 'dose' is not in the table" in text


def test_a_table_with_the_outcome_gets_a_report_unless_it_is_the_training_table(
    predict, clinic, save, tmp_path, pdf_text
):
    assert "seems to hold the patients that the model learned from" in predict(tmp_path / "table.csv")[1]
    assert not (tmp_path / "out-validation.pdf").exists()
    assert predict(save(clinic.assign(dose=clinic["dose"] + 1)[:90], "new.csv"))[0] == 0
    auc = pd.read_csv(tmp_path / "out-metrics.csv").set_index("metric")["value"]["auc"]
    assert all(
        part in pdf_text(tmp_path / "out-validation.pdf")
        for part in ("External validation", f"{auc:.3f}", "0.15")
    )


def test_no_input_is_replaced_and_swapped_inputs_are_named(predict, tmp_path):
    table, model = tmp_path / "table.csv", tmp_path / "fit" / "supanova.sktmodel"
    before = table.read_bytes(), model.read_bytes()
    assert [predict(table, out)[0] for out in (table, model)] == [2, 2]
    assert (table.read_bytes(), model.read_bytes()) == before
    status, text = predict(model, model=table)
    assert status == 2
    assert "'table.csv' is damaged, cut short or not an SKT model" in text
