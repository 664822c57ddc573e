"""The Explore tab."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor

from skt_desktop.cli import main
from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Cloud, Colour, Tint
from skt_desktop.learners.exploring.registry import METHODS
from skt_desktop.render.images import figure_image
from skt_desktop.render.theme import LIGHT


def main_card(user, place=0):
    user.wait()
    return user.results.explore.grid.cards[place]


def pixel_of(card, x, y):
    return card.view.mapFromScene(card.view.plot.box.mapViewToScene(QPointF(x, y)))


def drag(user, card, start, end, keys):
    user.qtbot.mousePress(card.view.viewport(), Qt.LeftButton, keys, start)
    user.qtbot.mouseMove(card.view.viewport(), end)
    user.qtbot.mouseRelease(card.view.viewport(), Qt.LeftButton, keys, end)


def test_pca_appears_by_itself_and_follows_the_roles(user, clinic, save):
    user.open(save(clinic))
    page = user.results.explore
    assert page.isVisible()
    assert main_card(user).figure.marks[0].tint is None
    assert "5 predictors" in page.text.text()
    user.choose(user.dataset.outcome, "status")
    user.leave_out("score")
    assert len(main_card(user).figure.marks[0].tint.groups) == 2
    assert all(each in page.text.text() for each in ("3 predictors", "classes of status"))
    user.choose(page.bar.up, 2)
    user.wait()
    user.choose(page.bar.colour, "dose")
    figure = main_card(user).figure
    assert (figure.y.label[:3], figure.subtitle) == ("PC3", "Coloured by dose")
    user.leave_out("age")
    user.leave_out("sex")
    assert main_card(user).figure.y.label == "There is no second component"
    user.leave_out("dose")
    user.wait()
    assert "No column is left" in page.problem.text()
    assert user.results.state.text().startswith("Out of date")


def test_the_projection_follows_the_slider_which_is_one_step_to_undo(ready):
    ready.choose(ready.model.method, METHODS["kernel-pca"])
    before, slider = main_card(ready).figure.marks[0].x, ready.results.explore.bar.slider
    usual = ready.controller.explorer.result.explored.model.width_
    slider.setSliderDown(True)
    for place in (3, 8):
        slider.setValue(place)
        assert not np.allclose(main_card(ready).figure.marks[0].x, before)
    slider.setSliderDown(False)
    assert float(ready.model.basic.controls["width"].text()) == pytest.approx(2 * usual)
    ready.controller.undo()
    np.testing.assert_allclose(main_card(ready).figure.marks[0].x, before)
    assert slider.value() == 0


def test_centres_move_and_the_clusters_go_out_of_date_while_the_model_does_not(fitted, qtbot):
    fitted.choose(fitted.model.method, METHODS["kmeans"])
    assert not fitted.model.validation.isVisible()
    fitted.type(fitted.model.basic.controls["n_clusters"], "4")
    page, seen = fitted.results.explore, set()
    page.player.moved.connect(lambda: page.player.frame and seen.add(page.player.frame.places.tobytes()))
    fitted.run()
    assert len(seen) > 3
    assert main_card(fitted).figure is fitted.controller.explorer.result.view.figures[0]
    assert fitted.controller.last_run.answers(fitted.controller.request)
    fitted.type(fitted.model.basic.controls["n_clusters"], "many")
    assert "'n_clusters' must be" in fitted.model.problem.text()
    assert fitted.results.state.text().startswith("Out of date: k-means")
    fitted.choose(fitted.model.method, "lda")
    fitted.run()
    assert fitted.results.state.text().startswith("Current result: LDA")


def test_the_grid_is_drawn_while_it_trains_and_stop_leaves_nothing(ready, qtbot):
    ready.choose(ready.model.method, METHODS["som"])
    for name, value in [("rule", "sequential"), ("epochs", 10_000)]:
        ready.controller.explorer.edit_setting(name, value, is_typed=False)
    ready.click("run")
    cards = ready.results.explore.grid.cards
    qtbot.waitUntil(
        lambda: cards[0].isVisible() and cards[0].figure.subtitle.startswith("Epoch"), timeout=20_000
    )
    assert cards[0].figure.marks[1].key == "grid"
    ready.click("stop")
    ready.wait_for_workers()
    ready.wait()
    assert ready.controller.explorer.result is None
    assert not cards[0].isVisible()


def test_a_node_lists_its_patients_and_the_window_exports_as_the_command_does(
    ready, clinic, tmp_path, pdf_text
):
    ready.choose(ready.model.method, METHODS["som"])
    ready.run()
    card, page = main_card(ready, 1), ready.results.explore
    (nodes,) = card.figure.marks
    fullest = np.bincount(nodes.homes).argmax()
    ready.qtbot.mouseClick(
        card.view.viewport(), Qt.LeftButton, pos=pixel_of(card, nodes.x[fullest], nodes.y[fullest])
    )
    listed = page.patients.model()
    assert page.patients.isVisible()
    assert [listed.index(i, 0).data() for i in range(listed.rowCount())] == [
        *clinic["patient_id"][nodes.homes == fullest]
    ]
    ready.export_all(tmp_path / "window")
    options = "--method som --outcome status --event Sick --out"
    assert main(["explore", str(tmp_path / "table.csv"), *options.split(), str(tmp_path / "command")]) == 0
    for path in (tmp_path / "command").glob("*.csv"):
        assert (tmp_path / "window" / path.name).read_bytes() == path.read_bytes()
    assert pdf_text(tmp_path / "window/report.pdf") == pdf_text(tmp_path / "command/report.pdf")
    assert len(pd.read_csv(tmp_path / "window/scores.csv")) == 160


def test_a_selection_goes_from_a_plot_to_the_table_and_back(ready):
    card, table = main_card(ready), ready.results.data.table
    (cloud,) = card.figure.marks
    drag(
        ready, card, pixel_of(card, 0, cloud.y.min()) + QPoint(0, 5), pixel_of(card, 50, 50), Qt.ShiftModifier
    )
    chosen = set(ready.controller.selection)
    assert set(cloud.rows[cloud.x > 0.05]) <= chosen <= set(cloud.rows[cloud.x > -0.05])
    ready.look_at(ready.results.data)
    shown = table.selectionModel().selectedRows()
    assert {table.source.order[index.row()] for index in shown} == chosen
    assert max(index.row() for index in shown) == len(chosen) - 1
    for place, keys in [(1, Qt.NoModifier), (3, Qt.ControlModifier)]:
        ready.qtbot.mouseClick(
            table.viewport(), Qt.LeftButton, keys, table.visualRect(table.source.index(place, 0)).center()
        )
    rows = table.source.order[[1, 3]]
    ready.look_at(ready.results.explore)
    np.testing.assert_allclose(main_card(ready)._ring.getData()[0], cloud.x[rows])
    ready.click(ready.results.explore.clear)
    ready.look_at(ready.results.data)
    assert table.source.order.tolist() == list(range(160))


def test_a_drag_with_control_pans(ready):
    card = main_card(ready)
    start = pixel_of(card, 0, 0)
    drag(ready, card, start, start + QPoint(40, -25), Qt.ControlModifier)
    assert (pixel_of(card, 0, 0) - start - QPoint(40, -25)).manhattanLength() <= 2
    assert card.reset.isVisible()


@pytest.mark.parametrize("count", [500, 50_000])
def test_a_cloud_of_any_size_is_drawn_in_its_place_and_colours(user, count):
    random, sides = np.random.default_rng(0), np.arange(count) % 2
    tint = Tint("y", sides.astype(float), groups=(("", Colour.NON_EVENT), ("", Colour.EVENT)))
    x, y = sides + random.random((2, count)) / 5
    image = figure_image(Figure("", "", Axis(""), Axis(""), (Cloud(key="a", x=x, y=y, tint=tint),)))
    for colour, across, down in [(LIGHT.non_event, 0.16, 0.81), (LIGHT.event, 0.88, 0.19)]:
        found = image.pixelColor(int(across * image.width()), int(down * image.height()))
        assert abs(found.hue() - QColor(colour).hue()) < 6
    assert image.pixelColor(image.width() // 2, image.height() // 2).saturation() < 20


def test_choosing_another_way_ends_the_one_that_is_running(ready):
    ready.choose(ready.model.method, METHODS["som"])
    for name, value in [("rule", "sequential"), ("epochs", 10_000)]:
        ready.controller.explorer.edit_setting(name, value, is_typed=False)
    ready.click("run")
    ready.choose(ready.model.method, METHODS["kernel-pca"])
    assert main_card(ready).figure.title == "Kernel PCA projection"
    assert "som" not in ready.controller.project.explorations


def test_quick_changes_of_view_add_up_and_a_stopped_projection_waits_for_run(ready):
    ready.wait()
    explorer, page = ready.controller.explorer, ready.results.explore
    explorer.view(across=2)
    explorer.view(colour="age")
    assert (main_card(ready).figure.x.label[:3], main_card(ready).figure.subtitle) == (
        "PC3",
        "Coloured by age",
    )
    explorer.view(up=0)
    ready.click("stop")
    assert main_card(ready).figure.y.label[:3] == "PC2"
    assert page.problem.text().startswith("Stopped")
    ready.choose(ready.model.method, METHODS["pca"])
    ready.run()
    assert main_card(ready).figure.y.label[:3] == "PC1"
    assert not page.problem.isVisible()
