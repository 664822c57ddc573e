import numpy as np
import pandas as pd
import pytest

from skt_desktop.core.report import Paragraph
from skt_desktop.tables.admission import Input, other_coding
from skt_desktop.tables.checks.sites import look_differently_coded
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.new_patients import dataset_of
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.models import model_of
from skt_desktop.workflows.predict import predict_table

CODINGS = (
    [[0, 160, 200, 560], [1], [0, 1], [1, 2], [0, 1, 2], [600, 700, 800]],
    [["m", "f"], ["1", "2"], ["m"]],
)


def column_of(values):
    if isinstance(values[0], str):
        return Column("x", ColumnKind.CATEGORY, pd.Categorical(values * 5))
    return Column("x", ColumnKind.NUMBER, np.array(values * 5, dtype=float))


@pytest.mark.parametrize("codings", CODINGS)
def test_a_saved_model_judges_a_coding_as_a_test_file_does(codings):
    for ours in map(column_of, codings):
        for theirs in map(column_of, codings):
            found = other_coding(Input.of(ours, ours.values), theirs.values)
            assert bool(found) == look_differently_coded(ours, theirs)


def test_a_flag_in_place_of_an_amount_is_warned_of_everywhere(request_for, clinic, using):
    table = clinic[["dose", "age", "status"]].assign(dose=clinic["dose"].mask(clinic.index < 9, 0))
    model = model_of(run_fit(using(request_for(table, outcome="status", event="Sick"), "logistic")))

    def scored(frame):
        return predict_table(model, dataset_of(frame, model.expected, model.missing))

    new = table[:60].assign(dose=1.0)
    assert not scored(new[:2]).cautions
    assert not scored(table[["dose", "age"]]).cautions
    assert "'dose' seems coded differently: it had 0 to" in scored(new[["dose", "age"]]).warning
    found = scored(new)
    assert all(status.startswith("flagged: 'dose' seems coded") for status in found.predictions()["status"])
    report = found.report()
    blocks = [*report.cover, *(block for section in report.sections for block in section.blocks)]
    text = " ".join(block.text for block in blocks if isinstance(block, Paragraph))
    for part in ("but only 1 here", "keeps no identifiers", "It uses 2 predictors: 'dose' and 'age'."):
        assert text.count(part) == 1
