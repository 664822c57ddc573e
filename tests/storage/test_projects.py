import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skt_desktop import load_model
from skt_desktop.core.monitor import UNWATCHED
from skt_desktop.core.report import Figures
from skt_desktop.reporting.plot_data import plots_table
from skt_desktop.storage.archive import PROJECT, VERSION
from skt_desktop.storage.decoding import Decoder
from skt_desktop.storage.encoding import Encoder
from skt_desktop.storage.files import read_value, records_in
from skt_desktop.tables.recipe.editing import without_step
from skt_desktop.workflows import project as projects
from skt_desktop.workflows.export import export_folder
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.follow_ups import at_threshold
from skt_desktop.workflows.project import Project
from skt_desktop.workflows.project_file import ProjectFile, open_project, save_project
from skt_desktop.workflows.vocabulary import ESTIMATORS, STEPS, VOCABULARY

VERSIONS = [Path(__file__).parent / f"version-{number}" for number in range(1, VERSION + 1)]


def words_of(report):
    blocks = (*report.cover, *(block for section in report.sections for block in section.blocks))
    return [block for block in blocks if not isinstance(block, Figures)], [
        each.full_title for each in report.figures()
    ]


def test_a_reopened_project_has_every_result_as_it_was_with_no_fit(fixtures, no_fitting, tmp_path):
    project, path = fixtures.full_project(), tmp_path / "all.sktproj"
    save_project(project, path)
    no_fitting()
    opened = open_project(path)
    before, after = ([*each.history, each.comparison, *each.groupings] for each in (project, opened))
    for old, new in zip(before, after, strict=True):
        assert words_of(new.report(opened.report)) == words_of(old.report(project.report))
        assert new.answers(opened.request) == old.answers(project.request)
        pd.testing.assert_frame_equal(
            plots_table(new.report().figures()), plots_table(old.report().figures())
        )
    assert [(run.label, run.made_at) for run in opened.history] == [
        (run.label, run.made_at) for run in project.history
    ]
    pd.testing.assert_frame_equal(opened.request.dataset.frame(), project.request.dataset.frame())

    for name, each in [("old", project), ("new", opened)]:
        export_folder(at_threshold(each.history[0], 0.6), b"", tmp_path / name)
    assert all(
        file.read_bytes() == (tmp_path / "new" / file.name).read_bytes()
        for file in (tmp_path / "old").iterdir()
    )
    dataset = opened.request.dataset
    assert without_step(dataset, dataset.steps[-1]).row_count == 90


def test_a_project_needs_no_file_but_its_own_and_runs_alike_again(binary_run, tmp_path):
    save_project(Project(binary_run.request).keeping(binary_run), tmp_path / "p.sktproj")
    binary_run.request.dataset.path.unlink()
    opened = open_project(tmp_path / "p.sktproj")
    assert opened.run.answers(opened.request)
    np.testing.assert_array_equal(
        run_fit(opened.request).findings.held_out.predicted, binary_run.findings.held_out.predicted
    )


@pytest.mark.parametrize("folder", VERSIONS, ids=lambda folder: folder.name)
def test_every_released_version_opens_whole(folder, fixtures, no_fitting):
    no_fitting()
    expected = json.loads((folder / "expected.json").read_text("utf-8"))
    project = open_project(folder / "everything.sktproj")
    for run, facts in zip(project.history, expected["runs"], strict=True):
        for key, value in fixtures.facts_of(run).items():
            assert value == (pytest.approx(facts[key], abs=1e-10) if isinstance(value, list) else facts[key])
    assert all(each.report().figures() for each in (*project.history, project.comparison, *project.groupings))
    assert (len(project.groupings), project.report.notes) == (2, "Simulated data.")
    for name, known in expected["models"].items():
        lines = load_model(folder / name).predict(pd.DataFrame(known["patients"]))
        for column, values in known["lines"].items():
            assert lines[column].fillna(-1).tolist() == pytest.approx(values, abs=1e-10)


def test_the_latest_fixture_holds_every_kind_of_record_that_a_project_can():
    """So that renaming any class or field fails a test."""
    content = read_value(VERSIONS[-1] / "everything.sktproj", ProjectFile, PROJECT, VOCABULARY, UNWATCHED)
    held, possible, waiting = (
        set(map(type, records_in(content, VOCABULARY))),
        set(),
        {ProjectFile, *STEPS, *ESTIMATORS},
    )
    while waiting:
        possible.add(owner := waiting.pop())
        if owner in ESTIMATORS and hasattr(owner, "fit"):
            waiting |= {*VOCABULARY.parts_of(owner).values()} - possible
        else:
            named = {each for choices in VOCABULARY.fields_of(owner).values() for each in choices.values()}
            waiting |= (
                {each for each in named if hasattr(each, "__dataclass_fields__")}
                - possible
                - {*VOCABULARY.catalogues}
            )
    # Only a projection has one, and those are not saved.
    assert {each.__name__ for each in possible - held} == {"Separation"}


PLAIN = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False)
    | st.text(st.characters())
    | st.frozensets(st.text()),
    lambda inner: (
        st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(st.text() | st.integers(), inner)
    ),
)


@given(PLAIN, st.lists(st.text(st.characters())), st.lists(st.floats(), max_size=6))
def test_any_value_comes_back_as_it_went(value, texts, numbers):
    encoder, array = Encoder(VOCABULARY, UNWATCHED), np.array([numbers, numbers]).T
    content = encoder.encode((value, np.array(texts, dtype=object), array, array), {})
    pools = {
        name: np.concatenate([each.ravel() for each in arrays]) for name, arrays in encoder.pools.items()
    }
    found = Decoder(VOCABULARY, pools, UNWATCHED).decode(json.loads(json.dumps(content, allow_nan=False)), {})
    assert (found[0], found[1].tolist(), found[2] is found[3]) == (value, texts, True)
    np.testing.assert_array_equal(found[2], array, strict=True)


def test_old_unnamed_runs_make_way_and_named_ones_stay(binary_run, validated, monkeypatch):
    monkeypatch.setattr(projects, "MOST_UNNAMED", 2)
    project = Project(binary_run.request).keeping(replace(binary_run, name="Mine"))
    for seed in (1, 2, 3, 4, 5, 5):
        project = project.keeping(replace(binary_run, request=validated(binary_run.request, seed=seed)))
    assert [run.label for run in project.history] == ["Mine", "Run 4", "Run 5", "Run 6"]
    assert project.keeping(binary_run).history[0].label == "Mine"
