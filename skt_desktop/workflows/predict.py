"""Using a model on a table of new patients, from the window, the command line or Python."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from skt_desktop.core.errors import DataError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.prediction.external import outcomes_in, validate
from skt_desktop.prediction.model import OutcomeModel
from skt_desktop.prediction.preparing import prepared_for
from skt_desktop.prediction.scoring import score_table
from skt_desktop.reporting.plots import LAYOUTS, at_threshold, draw
from skt_desktop.reporting.predicting.table import ScoredTable
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.example_list import PREFIX
from skt_desktop.tables.examples import load_example
from skt_desktop.tables.new_patients import dataset_of
from skt_desktop.tables.numbers import MISSING_CODES
from skt_desktop.tables.prepared import read_source
from skt_desktop.tables.reading import AS_FOUND, Options
from skt_desktop.workflows.models import open_model


def read_for(
    model: OutcomeModel, source: str, options: Options = AS_FOUND, monitor: Monitor = UNWATCHED
) -> Dataset:
    """With the model's types, and its codes for a missing value beside any changes to the usual ones."""
    if source.startswith(PREFIX):
        return load_example(source.removeprefix(PREFIX), monitor)[0]
    kept = [code for code in model.missing if code in options.missing or code not in MISSING_CODES]
    missing = dict.fromkeys([*kept, *(code for code in options.missing if code not in MISSING_CODES)])
    return read_source(Path(source), replace(options, missing=tuple(missing)), monitor, model.expected)


def predict_table(
    model: OutcomeModel, table: Dataset, monitor: Monitor = UNWATCHED, *, validates: bool = True
) -> ScoredTable:
    patients = prepared_for(model, table)
    table = patients.table
    scored = ScoredTable(model, table, score_table(model, patients, monitor.part(0, 0.7)), None, {})
    try:
        if not validates or (y := outcomes_in(model, patients)) is None:
            return scored
        found = validate(model, table, scored.scores, y, monitor.part(0.7, 1))
    except DataError as error:
        return replace(scored, why_not=f"There is no validation. {error}")
    plots = at_threshold(
        draw(found.held_out, LAYOUTS[model.target.kind].performance, monitor), found.held_out
    )
    return replace(
        scored, validation=found, plots={name: replace(each, handle=None) for name, each in plots.items()}
    )


class SavedModel:
    """A model from an `.sktmodel` file. `estimator` is the scikit-learn one, which refuses no row."""

    def __init__(self, model: OutcomeModel) -> None:
        self._model = model
        self.title, self.outcome, self.threshold = model.title, model.target.label, model.threshold
        self.estimator = model.estimator
        self.inputs = [each.name for each in model.inputs]

    def __repr__(self) -> str:
        return f"<{self.title}>"

    def predict(self, table: pd.DataFrame | str | Path, **options: Any) -> pd.DataFrame:
        """What `skt predict` writes, under a frame's own index. The options are those of `read_table`."""
        lines = predict_table(self._model, self._dataset(table, options), validates=False).predictions()
        return lines.set_axis(table.index) if isinstance(table, pd.DataFrame) else lines

    def validate(self, table: pd.DataFrame | str | Path, **options: Any) -> pd.DataFrame:
        """The measures, with their 95% intervals, on a table that has the outcome."""
        scored = predict_table(self._model, self._dataset(table, options))
        if scored.validation is None:
            raise DataError(
                scored.why_not or f"The outcome '{self._model.target.column}' is not in the table. Add it."
            )
        return scored.metrics()

    def _dataset(self, table: pd.DataFrame | str | Path, options: dict[str, Any]) -> Dataset:
        if not isinstance(table, pd.DataFrame):
            return read_for(self._model, str(table), Options(**options))
        if options:
            raise TypeError("Reading options are for a file, not a DataFrame.")
        return dataset_of(table, self._model.expected, self._model.missing)


def load_model(path: str | Path) -> SavedModel:
    return SavedModel(open_model(Path(path)))
