"""The plots of a model whose terms are known formulas."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from skt_desktop import SupanovaRegressor
from skt_desktop.core.marks import Band, Cells, ClassColour, Line
from skt_desktop.learners.explanation import MISSING, Effect
from skt_desktop.reporting.csv_files import CSV_FILES
from skt_desktop.reporting.effects import effect_gallery
from skt_desktop.reporting.grids import counts_on
from skt_desktop.reporting.interactions import interactions_section
from skt_desktop.reporting.plot_data import figure_table
from skt_desktop.reporting.scores import by_score
from skt_desktop.reporting.surfaces import joint_effect
from skt_desktop.workflows.fit import run_fit

SITES = {"larynx": 1.0, "tongue": -2.0, MISSING: 0.5}
CLASSES = ("low", "middle", "high")


def factor(column):
    return (
        column.to_numpy()
        if column.dtype.kind == "f"
        else column.astype(object).fillna(MISSING).map(SITES).to_numpy()
    )


class Products:
    """Each term is the product of its predictors, times `weights` if there are several classes."""

    def __init__(self, frame, terms, sd, weights):
        self.frame, self.terms_, self.sd, self.weights = frame, terms, sd, np.array(weights)
        self.term_shares_, self.intercept_ = np.full(len(terms), 1 / len(terms)), 0 * self.weights

    def contributions(self, X):
        return np.stack([self._values(X, term) for term in self.terms_], axis=1)

    def _values(self, X, term):
        return np.multiply.outer(np.prod([factor(X[name]) for name in term], axis=0), self.weights)

    def effects(self):
        return [self._effect(term) for term in self.terms_]

    def _effect(self, term):
        grids = [
            tuple(SITES)
            if name == "site"
            else np.linspace(self.frame[name].min(), self.frame[name].max(), 40 // len(term))
            for name in term
        ]
        cells = pd.MultiIndex.from_product(grids, names=term).to_frame()
        values = self._values(cells, term).reshape(*map(len, grids), *self.weights.shape)
        missing = (3 * self.weights, self.sd + 0 * self.weights) if term == ("gappy",) else None
        return Effect(term, tuple(grids), values, np.full(values.shape, self.sd), missing)


@pytest.fixture
def findings_for(continuous_run):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.uniform(-1, 1, (400, 5)), columns=["a", "b", "c", "wild", "gappy"])
    frame["site"] = pd.Categorical(["larynx"] * 250 + ["tongue"] * 130 + [None] * 20)
    frame.loc[0, "wild"], frame.loc[:11, "gappy"] = 9999, np.nan

    def make(*terms, sd=0.1, weights=1.0):
        findings = continuous_run.findings
        target = replace(findings.cohort.target, classes=CLASSES if np.ndim(weights) else ())
        held_out = replace(
            findings.held_out, plan=replace(findings.plan, cohort=replace(findings.cohort, target=target))
        )
        model = Products(frame, [tuple(term.split()) for term in terms], sd, weights)
        vars(held_out.plan)["frame"] = frame
        return replace(findings, held_out=held_out, model=model)

    return make


def marks_of(figure):
    return {mark.key: mark for mark in figure.marks}


def assert_shows(cells, formula):
    expected, shown = formula(*np.meshgrid(cells.x, cells.y, indexing="ij")), ~np.isnan(cells.values)
    assert shown.mean() > 0.5
    np.testing.assert_allclose(cells.values[shown], expected[shown], atol=1e-5)


def test_a_curve_has_a_95_percent_band_and_missing_has_its_interval_and_count(findings_for):
    (figure,) = effect_gallery(findings_for("gappy")).figures
    marks = marks_of(figure)
    np.testing.assert_allclose(marks["95% band"].high, marks["effect"].y + 0.196)
    assert marks["missing"].label == "Missing (n = 12)"
    point = figure_table(figure).set_index("series").loc["Missing (n = 12)"]
    assert point[["x: gappy", "low", "high"]].tolist() == [
        "missing",
        pytest.approx(2.804),
        pytest.approx(3.196),
    ]


def test_categories_have_their_counts_and_intervals(findings_for):
    (figure,) = effect_gallery(findings_for("site")).figures
    assert figure.y.categories == ("larynx (n = 250)", "tongue (n = 130)", "(missing) (n = 20)")
    np.testing.assert_allclose(figure.marks[0].columns()["low"], np.array([*SITES.values()]) - 0.196)


def test_a_number_is_counted_under_its_rounded_label():
    column = pd.Series([1 / 3, 2, 1 / 3, np.nan], index=[4, 5, 7, 9])
    assert counts_on(("0.3333", "2", MISSING), column).tolist() == [2, 1, 1]


def test_a_model_that_knows_no_uncertainty_shows_none(findings_for):
    findings = findings_for("gappy", "site", sd=np.nan)
    gallery = effect_gallery(findings)
    assert not any("low" in mark.columns() for figure in gallery.figures for mark in figure.marks)
    assert "no intervals" in gallery.guide
    assert CSV_FILES["effects.csv"](findings)["low"].isna().all()


def test_an_outlier_squashes_neither_a_curve_nor_a_map_and_is_counted(findings_for):
    curve, surface = effect_gallery(findings_for("wild", "wild site", "a wild")).figures[::2]
    line = marks_of(curve)["effect"]
    assert 0.9 < line.x.max() < 1
    np.testing.assert_allclose(line.y, line.x)
    assert marks_of(curve)["spread"].label == "Data (1 off the axis)"
    assert (surface.y.label, surface.marks[0].y.max()) == ("wild (1 off the axis)", line.x.max())
    assert_shows(surface.marks[0], lambda a, wild: a * wild + wild)


def test_a_number_and_a_category_give_a_line_for_each_category(findings_for):
    figure = effect_gallery(findings_for("site wild", "site")).figures[0]
    lines = [mark for mark in figure.marks if isinstance(mark, Line)]
    for line in lines:
        shown = ~np.isnan(line.y)
        np.testing.assert_allclose(line.y[shown], SITES[line.label] * (line.x[shown] + 1))
    assert [line.label for line in lines] == list(SITES)


def test_a_triple_is_sliced_on_one_scale_with_its_predictors_own_terms(findings_for):
    slices = effect_gallery(findings_for("a b c", "a c", "b")).figures[:3]
    levels = [float(figure.caption.removeprefix("c = ")) for figure in slices]
    assert levels == pytest.approx([-2 / 3, 0, 2 / 3], abs=0.15)
    assert len({figure.marks[0].reach for figure in slices}) == 1
    for figure, c in zip(slices, levels, strict=True):
        assert_shows(figure.marks[0], lambda a, b, c=c: a * b * c + a * c + b)


def test_a_triple_is_sliced_by_its_category(findings_for):
    slices = effect_gallery(findings_for("site a b")).figures
    assert [figure.caption for figure in slices] == [f"site = {name}" for name in SITES]
    assert_shows(slices[1].marks[0], lambda a, b: -2 * a * b)


def test_a_term_of_four_is_said_to_be_undrawable(findings_for):
    findings = findings_for("a b c site", "a")
    gallery = effect_gallery(findings)
    assert [figure.title for figure in gallery.figures] == ["2. a"]
    assert "1 term of more than 3 predictors cannot be drawn" in gallery.guide
    assert set(CSV_FILES["effects.csv"](findings)["term"]) == {"a"}


def test_too_many_interactions_are_counted_and_single_terms_are_still_drawn(findings_for):
    gallery = effect_gallery(findings_for(*["a b c"] * 20, "a"))
    assert (len(gallery.figures), gallery.figures[-1].title) == (49, "21. a")
    assert "the weakest 4 interactions" in gallery.guide


def test_each_class_has_its_own_effect_and_keeps_its_colour(findings_for):
    weights = [-1.0, 0.25, 0.75]
    findings = findings_for("gappy", "site", "a b", "c site", weights=weights)
    curve, bars, *others = effect_gallery(findings).figures
    maps, by_site = others[:3], others[3:]
    assert not any(isinstance(mark, Band) for figure in (curve, *by_site) for mark in figure.marks)
    for k, (name, weight) in enumerate(zip(CLASSES, weights, strict=True)):
        line, bar, cells = marks_of(curve)[f"effect: {name}"], bars.marks[k], maps[k].marks[0]
        assert {line.colour, bar.colour, cells.colour, marks_of(by_site[0])[name].colour} == {ClassColour(k)}
        assert (line.label, bar.label, maps[k].caption) == (name, name, name)
        np.testing.assert_allclose(line.y, weight * line.x)
        whiskers = figure_table(curve).set_index("series").loc[f"95% interval: {name}"]
        np.testing.assert_allclose(
            whiskers["high"].astype(float), weight * whiskers["x: gappy"].astype(float) + 0.196
        )
        assert marks_of(curve)[f"95% interval: {name}"].colour == ClassColour(k)
        np.testing.assert_allclose(bar.values, weight * np.array([*SITES.values()]))
        assert_shows(cells, lambda a, b, weight=weight: weight * a * b)
    assert [figure.caption for figure in by_site] == [f"site = {name}" for name in SITES]


def test_the_effects_file_has_each_term_alone_with_its_class(findings_for):
    table = CSV_FILES["effects.csv"](findings_for("a b c", "a", weights=[-1.0, 0.25, 0.75]))
    lines = table[(table["term"] == "a × b × c") & (table["class"] == "high")]
    product = lines[["first", "second", "third"]].astype(float).prod(axis=1)
    np.testing.assert_allclose(lines["effect"], 0.75 * product)
    np.testing.assert_allclose(lines["high"] - lines["low"], 0.392)


def test_the_map_adds_up_the_terms_that_hold_both_predictors(findings_for):
    findings = findings_for("c", "a b", "a b site", "gappy")
    (figure,) = interactions_section(findings.model, findings.cohort.target).blocks[1].figures
    assert figure.x.categories == ("a", "b", "site")
    np.testing.assert_allclose(figure.marks[0].values, [[np.nan, 50, 25], [50, np.nan, 25], [25, 25, np.nan]])


def test_an_only_pair_is_named_and_not_mapped(findings_for):
    findings = findings_for("c", "a b")
    (paragraph,) = interactions_section(findings.model, findings.cohort.target).blocks
    assert "one such pair, 'a' and 'b', with 50%" in paragraph.text


def test_a_fitted_triple_is_drawn_with_its_sign(request_for, using):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.uniform(0, 1, (200, 3)), columns=[*"abc"])
    table["y"] = 10 * table.prod(axis=1) + 0.05 * random.normal(size=200)
    run = run_fit(using(request_for(table, outcome="y"), "supanova-2006", interactions="triples"))
    low, _, high = [figure.marks[0] for figure in run.results.effects if "a × b × c" in figure.title]
    assert isinstance(high, Cells)
    assert np.nanmax(high.values) > np.nanmax(low.values) + 3


def test_a_pairs_lines_have_joint_bands_and_data_ticks(findings_for):
    marks = marks_of(effect_gallery(findings_for("a site", "a", "site")).figures[0])
    for name in SITES:
        band = marks[f"95% band: {name}"]
        np.testing.assert_allclose(band.high - band.low, 2 * 0.196 * np.sqrt(3))
        assert marks["spread"].y[0] < band.low.min()
    (figure,) = effect_gallery(findings_for("a site", sd=np.nan)).figures
    assert "spread" in marks_of(figure)
    assert not any("low" in mark.columns() for mark in figure.marks)


def test_joint_bands_cover_the_truth_about_95_percent_of_the_time():
    def truth(x, group):
        return np.sin(4 * x) + 3 * x**2 * (group == "a")

    covered = []
    for random in map(np.random.default_rng, range(40)):
        X = pd.DataFrame({"x": random.uniform(0, 1, 400), "group": random.choice([*"abc"], 400)})
        signal = truth(X["x"], X["group"])
        model = SupanovaRegressor().fit(X, signal + random.normal(size=400))
        pair, *own = sorted(map(by_score, model.effects()), key=lambda effect: -len(effect.grids))
        joint = joint_effect(pair, own)
        expected = truth(joint.grids[0][:, None], np.array(joint.grids[1])) - signal.mean()
        covered.append(np.mean(np.abs(joint.values[..., 0] - expected) < 1.96 * joint.sd[..., 0]))
    assert 0.9 < np.mean(covered) < 0.99


def test_neither_lines_nor_maps_break_between_the_values_of_a_count(findings_for):
    findings = findings_for("a site", "a b")
    findings.frame["a"] = np.arange(400) % 4.0
    findings.frame.loc[findings.frame["site"].eq("tongue") & findings.frame["a"].eq(1), "a"] = 0.0
    lines, heat_map = effect_gallery(findings).figures
    assert not any(np.isnan(mark.y).any() for mark in lines.marks if isinstance(mark, Line))
    assert not np.isnan(heat_map.marks[0].values).any()


def test_a_slight_interaction_is_drawn_alone_on_the_scale_of_a_strong_one(findings_for):
    findings = findings_for("a", "a b", "a c")
    findings.model.term_shares_ = np.array([0.7, 0.295, 0.005])
    _, strong, slight = effect_gallery(findings).figures
    assert_shows(strong.marks[0], lambda a, b: a * b + a)
    assert_shows(slight.marks[0], lambda a, c: a * c)
    assert slight.marks[0].reach == strong.marks[0].reach > 1.5
    assert strong.note.startswith("Joint effect with term 1.")
    assert slight.note.startswith("A slight interaction, drawn alone.")


def test_a_plot_names_the_other_terms_that_hold_its_predictors(findings_for):
    gallery = effect_gallery(findings_for("a", "a b", "b c", "gappy"))
    assert [figure.note.partition("Not the whole effect: ")[2] for figure in gallery.figures] == [
        "see also term 2.",
        "see also term 3.",
        "see also term 2.",
        "",
    ]
    assert "read their plots together" in gallery.guide
    assert "together" not in effect_gallery(findings_for("a", "b")).guide
