"""The sparse vector c and the selection error, as they are reported."""

import numpy as np
import pytest

from skt_desktop import Supanova2006Classifier, Supanova2006Regressor
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.reporting.selection import CONSTANT, selection_section, selection_table
from skt_desktop.tables.target import Target

TARGET = Target("score", OutcomeKind.CONTINUOUS)


@pytest.fixture
def fit(clinic):
    return lambda **settings: Supanova2006Regressor(**settings).fit(
        clinic[["dose", "age", "sex"]], clinic["score"]
    )


def blocks(model):
    [section] = selection_section(model, TARGET)
    return section.blocks


def marks(model):
    [figure] = blocks(model)[-1].figures
    return {mark.key: mark for mark in figure.marks}


def test_a_model_without_a_selection_reports_none():
    assert selection_section(object(), TARGET) == ()
    assert selection_table(object()).empty


def test_the_table_gives_c_in_the_order_chosen(fit):
    model = fit()
    table = selection_table(model)
    np.testing.assert_array_equal(table["c"], model.selection_.c)
    assert set(table["term"]) == {CONSTANT, *(" × ".join(term) for term in model.terms_)}
    paragraph, shown, *_ = blocks(model)
    assert f"kept {len(model.terms_)} terms and the constant" in paragraph.text
    assert "7 candidates" in paragraph.text
    assert "by validation" in paragraph.text
    assert [name for name, _ in shown.rows] == [f"{i + 1}. {name}" for i, name in enumerate(table["term"])]
    np.testing.assert_allclose([float(c) for _, c in shown.rows], table["c"], rtol=0.005)


def test_the_figure_has_both_errors_and_marks_the_limit(fit):
    model = fit(max_terms=3)
    drawn = marks(model)
    assert list(drawn) == ["adjusted", "unadjusted", "limit"]
    for method in ["adjusted", "unadjusted"]:
        np.testing.assert_array_equal(drawn[method].x, [0, 1, 2, 3])
        np.testing.assert_allclose(drawn[method].y, 100 * model.selection_.errors[method])
    assert (*drawn["limit"].x, *drawn["limit"].y) == (3, drawn["adjusted"].y[3])
    assert drawn["limit"].label == "Limit: 3"


def test_a_lasso_that_stops_short_of_its_limit_is_marked_where_it_stopped(fit):
    drawn = marks(fit(max_terms=50, selection="lasso"))
    assert [key for key in ["adjusted", "unadjusted", "lasso"] if not drawn[key].dashed] == ["lasso"]
    assert drawn["limit"].label.startswith("Stopped")
    assert (*drawn["limit"].x, *drawn["limit"].y) == (drawn["lasso"].x[-1], drawn["lasso"].y[-1])


def test_noise_is_reported_as_such():
    x, y = np.random.default_rng(0).normal(size=(80, 5)), np.arange(80) % 2
    paragraph, *_ = blocks(Supanova2006Classifier().fit(x, y))
    assert "kept 0 terms." in paragraph.text
    assert "risks make no use of them" in blocks(Supanova2006Classifier(max_terms=4).fit(x, y))[0].text
