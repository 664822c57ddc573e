import shutil

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from skt_desktop.cardiac.records import Grade


def choose_folder(user, folder):
    user.monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    user.click(user.window.welcome.recordings_button)
    user.wait()


@pytest.fixture
def page(user, study):
    choose_folder(user, study)
    assert user.dialog.table.text() == "diagnoses.csv: 32 matched by 'file'"
    user.confirm()
    return user.results.recordings


def drag(user, card, from_ms, to_ms, height):
    view, (low, high) = card.view, card.view.plot.box.viewRange()[1]
    start, end = (
        view.mapFromScene(view.plot.box.mapViewToScene(QPointF(each, low + height * (high - low))))
        for each in (from_ms, to_ms)
    )
    user.qtbot.mousePress(view.viewport(), Qt.LeftButton, pos=start)
    user.qtbot.mouseMove(view.viewport(), end)
    user.qtbot.mouseRelease(view.viewport(), Qt.LeftButton, pos=end)
    user.wait()


def share_of(card, colour):
    image, wanted = card.grab().toImage(), QColor(colour)
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4)[:, 2::-1].astype(int)
    return np.mean(np.abs(pixels - wanted.getRgb()[:3]).max(axis=1) < 50)


def test_a_folder_goes_to_a_roc_curve_and_a_signature(user, page, tmp_path, pdf_text):
    assert user.results.tabs.currentWidget() is page
    assert user.controller.request.roles.outcome == "ill"
    theme = user.window.appearance.theme
    for card, colour in [
        (page.traces.card, theme.model),
        (page.beat.overlaid, theme.model),
        (page.beat.field, theme.event),
    ]:
        assert share_of(card, colour) > 0.002
    user.will_save_as(tmp_path / "one.pdf")
    user.click(page.save)
    user.wait()
    assert "recording in row 1" in pdf_text(tmp_path / "one.pdf")
    user.run()
    assert user.controller.last_run.results.overview.figures[0].title == "ROC curve"
    assert "Signature on the sensor grid" in user.text_of(user.results.model)
    assert share_of(user.results.model.grids[0].cards[0], theme.model) > 0.002
    user.look_at(user.results.predict)
    scoring = user.results.predict.calculator.table
    user.results.predict.calculator.setCurrentWidget(scoring)
    user.click(scoring.choose_recordings)
    user.confirm()
    assert scoring.scored.scores.is_refused[[0, 29, 31]].tolist() == [False, True, True]


def test_dragging_sets_the_window_and_moves_the_map(user, page):
    def duration():
        return user.controller.request.dataset.columns["t3_t4_ms"].array[0]

    user.run()
    user.look_at(page)
    beat, usual = page.beat, duration()
    t3, peak, t4, _ = (cursor.x for cursor in beat.overlaid.figure.cursors)
    drag(user, beat.overlaid, peak, 0, height=0.2)
    assert (duration(), beat.map_ms) == (usual, pytest.approx(0, abs=4))
    user.qtbot.waitUntil(
        lambda: beat.field.figure.caption.replace("−", "-").startswith(f"{beat.map_ms:.0f} ms")
    )
    drag(user, beat.overlaid, t4, 450, height=0.8)
    assert duration() == pytest.approx(450 - t3, abs=4)
    assert "Window set by hand" in page.verdict.text()
    assert user.results.state.text().startswith("Out of date")
    drag(user, beat.overlaid, t3, 600, height=0.8)
    assert beat.overlaid.figure.cursors[0].x == pytest.approx(peak - 2)
    user.controller.undo()
    user.controller.undo()
    assert (duration(), beat.overlaid.figure.cursors[2].x) == (usual, t4)
    assert user.results.state.text().startswith("Current")
    beat.boxes["t3_ms"].setValue(150)
    assert duration() == pytest.approx(t4 - 150, abs=0.01)
    user.qtbot.keyClick(beat.boxes["t3_ms"], Qt.Key_Up)
    wheel = QWheelEvent(
        QPointF(), QPointF(), QPoint(), QPoint(0, 120), Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False
    )
    QApplication.sendEvent(beat.boxes["t3_ms"], wheel)
    assert duration() == pytest.approx(t4 - 152, abs=0.01)
    user.click(beat.reset)
    assert (duration(), beat.reset.isVisible()) == (usual, False)


def test_the_list_shows_each_mark_and_follows_the_selection(user, page, clinic, save):
    user.choose(page.list.grades, Grade.NOISE)
    user.wait()
    assert (page.name.text(), user.controller.selected_row, page.beat.overlaid.figure.cursors[:-1]) == (
        "Lee-30",
        29,
        [],
    )
    user.controller.select([31])
    user.wait()
    assert "damaged" in page.verdict.text()
    assert not any([page.beat.isVisible(), page.traces.isVisible(), page.save.isEnabled()])
    user.qtbot.keyClick(page.list.view, Qt.Key_Up)
    user.wait()
    assert page.verdict.text() == "Flagged. Dead channel A1."
    user.open(save(clinic))
    assert not user.results.tabs.isTabVisible(user.results.tabs.indexOf(page))


def test_the_dialog_asks_for_a_rate_and_a_project_opens_without_its_files(user, heartbeats, tmp_path):
    (folder := tmp_path / "text").mkdir()
    np.savetxt(folder / "r1.txt", heartbeats(rate=250, seconds=7).T, "%.4f")
    choose_folder(user, folder)
    assert ("sample rate" in user.dialog.problem.text(), user.dialog.confirm.isEnabled()) == (True, False)
    user.type(user.dialog.rate, "250")
    user.confirm()
    page = user.results.recordings
    page.beat.boxes["peak_ms"].setValue(280)
    user.will_save_as(tmp_path / "p.sktproj")
    user.click("save")
    user.wait()
    shutil.rmtree(folder)
    user.open(tmp_path / "p.sktproj")
    assert (page.beat.boxes["peak_ms"].value(), page.beat.reset.isVisible()) == (280, True)
    assert "moved or changed" in page.traces.card.figure.empty_text


@pytest.mark.slow
def test_ptb_xl_goes_from_recordings_to_a_validated_roc_curve(user, reference_folder):
    choose_folder(user, reference_folder / "signals/ptbxl")
    user.confirm()
    user.choose(user.dataset.outcome, "mi")
    user.run()
    findings = user.controller.last_run.findings
    assert (findings.study.roles.patient, len(findings.cohort.predictors)) == ("patient_id", 26)
    assert 0.7 < findings.estimates[0].value < 0.95
