import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDropEvent, QGuiApplication, QImage
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QTableView

from skt_desktop.render.theme import DARK, LIGHT


def where(card, x, y):
    return card.view.mapFromScene(card.view.plot.box.mapViewToScene(QPointF(x, y)))


def colours_in(widget):
    image = widget.grab().toImage()
    return {image.pixelColor(x, y).name() for x in range(0, image.width(), 2) for y in range(image.height())}


@pytest.mark.parametrize(("mode", "theme"), [("Light", LIGHT), ("Dark", DARK)])
def test_plots_are_drawn_in_the_theme(mode, theme, fitted):
    fitted.window.appearance.choose(mode)
    assert {theme.surface, theme.model} <= colours_in(fitted.results.summary.grid.cards[0])
    assert fitted.window.palette().window().color() == QColor(theme.window)


def test_everything_fits_a_small_screen(fitted, qtbot):
    fitted.click(fitted.model.fold.button)
    fitted.open("absent.csv")
    fitted.window.resize(1366, 690)
    qtbot.waitUntil(lambda: fitted.model.height() >= fitted.model.sizeHint().height())
    assert fitted.window.size().toTuple() == (1366, 690)
    fitted.controller.show_failure(None)
    qtbot.waitUntil(lambda: not fitted.results.summary.verticalScrollBar().isVisible())


def test_every_control_has_an_accessible_name(fitted):
    for kind in (QComboBox, QAbstractSpinBox, QTableView):
        assert all(control.accessibleName() for control in fitted.window.findChildren(kind))


def test_the_column_list_shows_type_role_and_gaps_and_filters(ready, qtbot):
    model = ready.dataset.columns.model()
    rows = [[model.index(row, column).data() for column in range(4)] for row in range(model.rowCount())]
    assert rows[0] == ["patient_id", "identifier", "patient", ""]
    assert rows[2] == ["age", "number", "predictor", "8"]
    qtbot.keyClicks(ready.dataset.filter, "SE")
    ready.dataset.columns.selectAll()
    qtbot.keyClick(ready.dataset.columns, Qt.Key_Space)
    assert ready.controller.request.roles.left_out == {"dose", "sex"}
    assert "Left out 2 columns (by choice)" in ready.dataset.notes.toPlainText()


def test_the_data_view_sorts_numbers_with_gaps_last(ready, clinic):
    ready.look_at(ready.results.data)
    view = ready.results.data.table
    view.sortByColumn(2, Qt.DescendingOrder)
    model = view.model()
    assert [model.index(row, 2).data() for row in (0, 159)] == [f"{clinic['age'].max():g}", "missing"]
    assert model.headerData(0, Qt.Vertical) == str(clinic["age"].idxmax() + 1)


def test_hovering_reads_a_patient_and_clicking_selects_them_everywhere(user, clinic, save, qtbot):
    user.open(save(clinic))
    user.results.data.table.sortByColumn(1, Qt.AscendingOrder)
    user.choose(user.dataset.outcome, "score")
    user.run()
    scatter, _, ordered, _ = user.results.summary.grid.cards
    row = int(clinic["score"].idxmax())
    points = scatter.figure.marks[0]
    place = where(scatter, points.x[row], points.y[row])
    assert scatter.view.readout_at(place).text.startswith(f"Row {row + 1}")
    qtbot.mouseClick(scatter.view.viewport(), Qt.LeftButton, pos=place)
    user.look_at(user.results.data)
    (selected,) = user.results.data.table.selectionModel().selectedRows()
    assert selected.data() == clinic["patient_id"][row]
    assert ordered._ring.getData()[0].tolist() == [160]


def test_zoom_and_reset(fitted, qtbot):
    card = fitted.results.summary.grid.cards[0]
    whole = card.view.plot.box.viewRange()
    assert not card.reset.isVisible()
    qtbot.keyClick(card, "+")
    assert card.view.plot.box.viewRange()[0][1] < 1
    fitted.click(card.reset)
    assert card.view.plot.box.viewRange() == whole


def test_the_plot_menu_copies_and_saves_every_format(fitted, tmp_path, pdf_text):
    card = fitted.results.summary.grid.cards[0]
    copy, *saves = card.menu.actions()[:5]
    copy.trigger()
    assert not QGuiApplication.clipboard().image().isNull()
    QGuiApplication.clipboard().clear()
    fitted.will_save_as(tmp_path / "roc")
    for action in saves:
        action.trigger()
    assert QImage(tmp_path / "roc.png").width() == 1800
    assert "Sensitivity" in (tmp_path / "roc.svg").read_text("utf-8")
    assert "Sensitivity" in pdf_text(tmp_path / "roc.pdf")
    table = pd.read_csv(tmp_path / "roc.csv")
    curve = table[table["series"].str.startswith("AUC")]
    assert curve["y: Sensitivity"].tolist() == pytest.approx(card.figure.marks[1].y.tolist())


def test_every_tab_shows_the_result(fitted):
    results = fitted.results
    for page, expected in [
        (results.performance, "Brier"),
        (results.model, "5 of 5"),
        (results.cohort, "8 missing"),
    ]:
        results.tabs.setCurrentWidget(page)
        assert expected in fitted.text_of(page)
    results.tabs.setCurrentWidget(results.effects)
    fitted.wait()
    assert [card.figure for card in results.effects.grid.cards] == list(
        fitted.controller.last_run.results.effects
    )


def test_a_dropped_file_opens(user, clinic, save):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(save(clinic))])
    user.window.dropEvent(QDropEvent(QPointF(), Qt.CopyAction, data, Qt.LeftButton, Qt.NoModifier))
    user.wait()
    assert user.dataset.name.text() == "table.csv"


def test_layout_theme_and_recent_files_are_remembered(ready):
    workspace = ready.desk.workspace
    workspace.addDockWidget(Qt.RightDockWidgetArea, workspace.docks[1])
    ready.window.appearance.choose("Dark")
    ready.quit()
    ready.launch()
    assert ready.window.appearance.theme is DARK
    ready.click(ready.window.welcome.recent[0])
    ready.wait()
    workspace = ready.desk.workspace
    assert workspace.dockWidgetArea(workspace.docks[1]) == Qt.RightDockWidgetArea
    ready.window.commands.actions["reset_layout"].trigger()
    assert workspace.dockWidgetArea(workspace.docks[1]) == Qt.LeftDockWidgetArea
