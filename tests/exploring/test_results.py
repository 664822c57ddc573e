"""From a table to the sentences, figures and files."""

import shlex
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, ttest_1samp, zscore
from sklearn.datasets import make_blobs, make_circles
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score, silhouette_samples
from sklearn.model_selection import LeaveOneOut, cross_val_predict

import skt_desktop
from skt_desktop.cli import main
from skt_desktop.core.marks import Links, Nodes
from skt_desktop.learners.exploring.registry import METHODS
from skt_desktop.reporting.exploring.explored import Viewing
from skt_desktop.validation.group_means import group_means
from skt_desktop.workflows.explore import explore
from skt_desktop.workflows.project import Exploring

every_method = pytest.mark.parametrize("method", METHODS)


@pytest.fixture
def explored(request_for):
    def run(table, method="pca", viewing=None, roles=None, **settings):
        request = replace(request_for(table, **roles or {}), exploring=Exploring(method).having(settings))
        return explore(request, viewing or Viewing())

    return run


@pytest.fixture
def run_command(save, tmp_path):
    def run(table, options, out="out"):
        assert main(["explore", str(save(table)), *shlex.split(options), "--out", str(tmp_path / out)]) == 0
        return lambda name: pd.read_csv(tmp_path / out / name)

    return run


def figure_of(exploration, title):
    return next(each for each in exploration.report().figures() if each.title.startswith(title))


@every_method
def test_the_command_gives_pythons_result_with_a_line_for_each_row(
    method, clinic, run_command, tmp_path, pdf_text
):
    clinic.loc[3, "status"] = None
    scores = run_command(clinic, f"--method {method} --outcome status --ignore score")("scores.csv")
    assert scores["row"].tolist() == list(range(1, 161))
    assert scores["outcome"].fillna("").tolist() == clinic["status"].fillna("").tolist()
    X = clinic[["dose", "age", "sex"]]
    model = getattr(skt_desktop, METHODS[method].estimator.__name__)().fit(X)
    if METHODS[method].groups:
        np.testing.assert_array_equal(scores.iloc[:, 1], model.labels_ + 1)
    else:
        np.testing.assert_allclose(scores[model.outputs_], model.transform(X), atol=1e-8)
    text = pdf_text(tmp_path / "out/report.pdf")
    assert all(
        each in text
        for each in ("not a certified medical device", "8 missing values", "no value for the outcome")
    )


@pytest.mark.parametrize(
    "options",
    [
        "--method kernel-pca --set kernel=spline --axes 3,1 --colour age --outcome status --event Well",
        "--method kmeans --set n_clusters=3 --set p=1 --ignore score --event-if 'dose>40'",
        "--method som --map 'Plane of age'",
    ],
)
def test_the_printed_command_repeats_it(options, clinic, run_command, tmp_path, monkeypatch):
    command = run_command(clinic, options)("exploration.csv").set_index("item").loc["Command", "value"]
    monkeypatch.chdir(tmp_path)
    assert main(shlex.split(command)[1:]) == 0
    for path in (tmp_path / "out").glob("*.csv"):
        assert (tmp_path / "results" / path.name).read_bytes() == path.read_bytes()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--method tsne", "choose from"),
        ("--set k=3", "no setting 'k'"),
        ("--method kmeans --set p=0.5", "from 1 to 1000"),
        ("--method kmeans --set n_clusters=3 --set criterion=mdl", "is auto"),
        ("--method som --set rate=0.1", "sequential"),
        ("--method som --set group=columns --only dose --only age", "3 or more"),
        ("--axes 1,40", "from 1 to 5"),
        ("--method som --map age", "Plane of age"),
        ("--axes 0,1", "as in 1,3"),
        ("--colour height", "no column 'height'"),
        ("--outcome status --event Dead", "no value 'Dead'"),
    ],
)
def test_a_mistake_is_told_with_its_remedy_and_writes_nothing(
    options, message, clinic, save, tmp_path, capsys
):
    assert main(["explore", str(save(clinic)), *options.split(), "--out", str(tmp_path / "out")]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_another_methods_files_are_emptied_and_an_input_is_never_replaced(
    clinic, run_command, save, tmp_path
):
    run_command(clinic, "--method pca")
    run_command(clinic, "--method kmeans")
    assert not (tmp_path / "out/loadings.csv").read_text().strip()
    source = save(clinic, "scores.csv")
    assert main(["explore", str(source), "--out", str(tmp_path)]) == 2
    assert len(pd.read_csv(source).columns) == len(clinic.columns)


def test_colouring_by_an_identifier_names_nobody(clinic, run_command, tmp_path, pdf_text):
    run_command(clinic, "--colour patient_id")
    assert "Coloured by patient_id" in (text := pdf_text(tmp_path / "out/report.pdf"))
    assert "P0" not in text + "".join(path.read_text("utf-8") for path in (tmp_path / "out").glob("*.csv"))


def test_noise_is_not_said_to_separate_and_is_not_drawn_apart(explored):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(80, 500))).add_prefix("g").assign(y=np.arange(80) % 2)
    result = explored(table, roles={"outcome": "y"})
    assert "no more than chance" in result.view.text
    assert "differ more" not in result.view.text
    (cloud,) = figure_of(result, "LDA").marks
    assert abs(np.corrcoef(cloud.x, table["y"])[0, 1]) < 0.3


def test_lda_finds_what_the_first_components_miss(explored):
    random, y = np.random.default_rng(0), np.arange(200) % 2
    loud = random.normal(size=(200, 2)).repeat([5, 3], axis=1) + random.normal(size=(200, 8)) / 5
    table = pd.DataFrame(loud).add_prefix("x").assign(marker=3 * y + random.normal(size=200), y=y)
    text = explored(table, roles={"outcome": "y"}).view.text
    assert all(each in text for each in ("no more than chance", "against 0.9", "differ more along PC3"))
    assert "separate well" in explored(table, viewing=Viewing(0, 2), roles={"outcome": "y"}).view.text


def test_the_arrows_are_the_columns_correlations_with_the_components_shown(explored, clinic):
    table = clinic[["dose", "score"]].assign(noise=np.random.default_rng(0).normal(size=160))
    result = explored(table, viewing=Viewing(2, 0))
    (cloud,), arrows = result.view.figures[0].marks, figure_of(result, "Loadings").marks[-1]
    for name, x, y in zip(arrows.names, arrows.x, arrows.y, strict=True):
        assert (x[1], y[1]) == pytest.approx(np.corrcoef([table[name], cloud.x, cloud.y])[0, 1:])


def test_with_two_inputs_a_kernel_component_has_contours_in_their_units(explored):
    table = pd.DataFrame(
        make_circles(200, factor=0.3, noise=0.05, random_state=0)[0] * [10, 1] + 50, columns=["a", "b"]
    )
    lines = figure_of(explored(table, "kernel-pca"), "Contours of KPC1").marks[1]
    assert isinstance(lines, Links)
    heights = (
        skt_desktop.KernelPca()
        .fit(table)
        .transform(pd.DataFrame({"a": lines.x[:, 0], "b": lines.y[:, 0]}))[:, 0]
    )
    assert np.count_nonzero(np.diff(np.sort(heights)) > 0.03) == 8


def test_a_large_table_says_that_it_is_approximated(explored):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(3001, 3))).add_prefix("x")
    assert "Nyström’s approximation" in explored(table, "kernel-pca").view.text


def test_each_cluster_has_its_profile_silhouettes_and_rate(run_command):
    X, truth = make_blobs([50, 40, 30], 3, random_state=1)
    table = pd.DataFrame(X, columns=["a", "b", "c"]).assign(
        y=np.random.default_rng(0).random(120) < 0.2 + 0.3 * truth
    )
    read = run_command(table, "--method kmeans --outcome y")
    np.testing.assert_array_equal(read("scores.csv")["cluster"], truth + 1)
    np.testing.assert_allclose(read("scores.csv")["silhouette"], silhouette_samples(zscore(X), truth))
    np.testing.assert_allclose(
        read("profiles.csv")["mean"], table.groupby(truth).mean().iloc[:, :3].to_numpy().ravel()
    )
    assert read("choosing_k.csv").query("chosen == 'yes'")["k"].tolist() == [3]
    for k, (*_, rate, low, high) in enumerate(read("clusters.csv").to_numpy()):
        test = binomtest(int(table["y"][truth == k].sum()), int(np.sum(truth == k)))
        assert (rate, low, high) == pytest.approx((test.statistic, *test.proportion_ci(method="wilson")))


@given(st.integers(0, 99), st.integers(1, 4), st.booleans())
def test_repeating_each_patients_row_leaves_a_groups_interval_as_it_was(seed, copies, is_share):
    random, groups = np.random.default_rng(seed), np.arange(24) % 3
    values = (random.random(24) < 0.2).astype(float) if is_share else random.normal(size=24)
    found = group_means(
        values.repeat(copies), groups.repeat(copies), 4, np.arange(24).repeat(copies), is_share=is_share
    )
    own = values[groups == 1]
    expected = (
        binomtest(int(own.sum()), 8).proportion_ci(method="wilson")
        if is_share
        else ttest_1samp(own, 0).confidence_interval()
    )
    assert (found.low[1], found.high[1]) == pytest.approx(tuple(expected))
    assert np.isnan([found.values[3], found.low[3]]).all()


def test_the_map_has_every_view_and_a_plane_for_each_predictor(explored, clinic):
    result = explored(clinic, "som", roles={"outcome": "status", "event": "Sick"})
    maps = {
        each.title: each.marks[0] for each in result.report().figures() if isinstance(each.marks[0], Nodes)
    }
    assert [*maps] == [
        "Outcome rate",
        "Neighbour distances",
        "Hit counts",
        "dose",
        "age",
        "sex = male",
        "score",
    ]
    homes = maps["dose"].homes
    assert np.nansum(maps["Hit counts"].values) == 160
    assert np.corrcoef(maps["dose"].values[homes], clinic["dose"])[0, 1] > 0.95
    assert maps["dose"].values[homes].mean() == pytest.approx(clinic["dose"].mean(), rel=0.02)
    assert np.corrcoef(maps["Outcome rate"].values[homes], clinic["status"] == "Sick")[0, 1] > 0.6


@pytest.mark.parametrize("method", ["kmeans", "som"])
def test_correlated_columns_are_grouped_together(method, run_command):
    random = np.random.default_rng(0)
    X = random.normal(size=(200, 3)).repeat(5, axis=1) + random.normal(size=(200, 15)) / 2
    read = run_command(
        pd.DataFrame(X * random.uniform(1, 90, 15)).add_prefix("V"), f"--method {method} --set group=columns"
    )
    columns, scores = read("columns.csv"), read("scores.csv")
    groups = columns.iloc[:, 1]
    assert (pd.Series(np.arange(15) // 5).groupby(groups).nunique() == 1).all()
    assert method == "som" or groups.nunique() == 3
    np.testing.assert_allclose(scores.iloc[:, 1], zscore(X, ddof=1)[:, groups == groups.min()].mean(axis=1))


@every_method
@pytest.mark.parametrize(
    "table",
    [
        "x,y\n1,0\n2,1\n4,0\n",
        "a,b,y\n" + "u,1,2.5\nv,2,3.5\n" * 6,
        "a,b,y\n" + "".join(f"{i},{2 * i},c{i}\n" for i in range(14)),
        "a,b,y\n" + "".join(f"{i % 3},,{'pqr'[i % 3] if i > 3 else ''}\n" for i in range(30)),
    ],
    ids=["tiny", "two points", "no classes", "gaps"],
)
def test_a_degenerate_table_still_gets_its_report(method, table, run_command):
    scores = run_command(table, f"--method {method} --outcome y --only {table[0]}")("scores.csv")
    assert len(scores) == table.count("\n") - 1
    assert scores.iloc[:, 1].notna().all()


def test_a_profile_is_of_the_values_that_are_known(run_command):
    X, truth = make_blobs([50, 40], 4, random_state=1)
    table = pd.DataFrame(X).add_prefix("x").assign(lab=10.0 + 5 * truth, sex=np.where(truth, "f", "m"))
    table.loc[::3, "lab"], table.loc[:2, "sex"] = np.nan, None
    means = run_command(table, "--method kmeans --set n_clusters=2")("profiles.csv").groupby("column")["mean"]
    np.testing.assert_allclose(
        [means.get_group("lab"), means.get_group("sex = m")], [[10, 15], [1, 0]], atol=1e-9
    )


def test_colouring_by_a_date_gives_only_its_year(clinic, run_command):
    born = pd.Timestamp("1950-03-14") + pd.to_timedelta(np.arange(160) * 53, "D")
    drawn = run_command(clinic.assign(born=born), "--colour born")("plots.csv").dropna(subset="row")
    np.testing.assert_array_equal(drawn["value"], born.year)


@pytest.mark.parametrize("is_share", [True, False])
def test_intervals_hold_where_a_few_patients_have_most_of_the_rows(is_share):
    random, sizes = np.random.default_rng(0), [1] * 20 + [40] * 2
    own = (random.random((500, 22)) < 0.3).astype(float) if is_share else random.normal(0.3, size=(500, 22))
    patients = np.arange(own.size).reshape(own.shape).repeat(sizes, axis=1).ravel()
    found = group_means(own.ravel()[patients], patients // 22, 500, patients, is_share=is_share)
    assert np.mean((found.low < 0.3) & (found.high > 0.3)) > 0.9


def test_a_few_patients_with_many_rows_do_not_make_noise_separate(explored):
    patients, claims = np.arange(60).repeat([1] * 54 + [30] * 6), 0
    for seed in range(10):
        random = np.random.default_rng(seed)
        X = random.normal(size=(60, 4))[patients] + random.normal(size=(len(patients), 4)) / 10
        table = (
            pd.DataFrame(X).add_prefix("x").assign(patient=patients, y=random.permutation(60)[patients] % 2)
        )
        claims += "no more than chance" not in explored(table, roles={"outcome": "y"}).view.text
    assert claims <= 1


def test_a_continuous_outcomes_share_is_cross_validated(explored, clinic):
    result = explored(clinic.drop(columns="status"), roles={"outcome": "score"})
    plane, y = result.explored.components.scores[:, :2], clinic["score"]
    share = r2_score(y, cross_val_predict(LinearRegression(), plane, y, cv=LeaveOneOut()))
    assert f"predicts {share:.0%} of the variance of score" in result.view.text
    assert "Too few patients" in explored(clinic.assign(score=y[:7]), roles={"outcome": "score"}).view.text


def test_a_site_of_many_values_does_not_drown_the_numbers(explored):
    X, truth = make_blobs([100, 80], 3, random_state=1)
    table = (
        pd.DataFrame(X)
        .add_prefix("x")
        .assign(site=np.random.default_rng(0).choice(list("abcdefghijkl"), 180))
    )
    result = explored(table, "kmeans")
    np.testing.assert_array_equal(result.explored.model.labels_, truth)
    assert result.explored.silhouettes.values.mean() > 0.4


def test_the_headline_names_a_giveaway_and_quotes_no_tiny_cluster(explored, clinic):
    table = clinic.assign(copy=clinic["status"], dose=[1e4, *clinic["dose"][1:]])
    text = explored(table, "kmeans", roles={"outcome": "status", "event": "Sick"}, n_clusters=3).view.text
    assert all(
        each in text
        for each in (
            "and 1 patients",
            "In clusters of 10 or more",
            "outcome away or known only afterwards: 'copy'",
        )
    )
    assert "in cluster 3" not in text
