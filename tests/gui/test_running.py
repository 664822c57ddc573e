"""The window while a job runs."""


def patients_drawn(user):
    grid = user.results.summary.grid
    return grid.cards[3].figure.marks[0].values.sum() if grid.is_settled and len(grid.cards) > 3 else 0


def test_plots_and_terms_build_up_fold_by_fold(ready, gate, qtbot):
    gate.close()
    ready.click("run")
    gate.release()  # The fit to all rows comes first.
    for folds in (1, 2):
        gate.release()
        qtbot.waitUntil(lambda folds=folds: patients_drawn(ready) == 32 * folds)
        assert ready.results.summary.grid.cards[2].figure.subtitle.startswith(f"{folds} of 5 folds")
    assert ready.window.status.bar.isVisible()
    assert ready.window.status.message.text().startswith("Fold")
    gate.release(3)
    ready.wait()
    assert patients_drawn(ready) == 160
    assert not ready.window.status.bar.isVisible()


def test_stop_frees_the_window_at_once_and_keeps_the_earlier_result(fitted, gate, qtbot):
    earlier = fitted.controller.last_run
    gate.close()
    fitted.click("run")
    gate.release(2)
    qtbot.waitUntil(lambda: patients_drawn(fitted) == 32)
    fitted.click("stop")
    assert fitted.window.commands.actions["run"].isEnabled()
    gate.release(10)
    fitted.wait_for_workers()
    fitted.wait()
    assert fitted.controller.last_run is earlier
    assert patients_drawn(fitted) == 160


def test_no_late_result_appears_after_opening_other_data(ready, gate, clinic, save):
    gate.close()
    ready.click("run")
    ready.open(save(clinic.head(50), "other.csv"))
    gate.release(10)
    ready.wait_for_workers()
    assert ready.controller.last_run is None
    assert ready.results.tabs.currentWidget() is ready.results.explore
    assert ready.dataset.counts.text().startswith("50 patients")


def test_an_edit_during_a_run_leaves_its_result_out_of_date(ready, gate):
    gate.close()
    ready.click("run")
    ready.leave_out("dose")
    gate.release(10)
    ready.wait()
    assert ("dose",) in ready.controller.last_run.findings.model.terms_
    assert ready.results.state.text().startswith("Out of date")


def test_stopping_an_export_writes_nothing(fitted, tmp_path):
    fitted.will_save_as(tmp_path / "report.pdf")
    fitted.click("export")
    fitted.controller.activity.job.advance()
    fitted.click("stop")
    assert fitted.controller.activity is None
    assert not (tmp_path / "report.pdf").exists()


def test_closing_while_busy_ends_the_work(ready, gate):
    gate.close()
    ready.click("run")
    job = ready.controller.activity.job
    ready.window.close()
    gate.release()
    ready.wait_for_workers()
    assert job.ending is None


def test_closing_during_an_export_finishes_it_first(fitted, tmp_path, qtbot):
    fitted.will_save_as(tmp_path / "report.pdf")
    fitted.click("export")
    fitted.window.close()
    qtbot.waitUntil(fitted.window.isHidden, timeout=30_000)
    assert (tmp_path / "report.pdf").exists()
