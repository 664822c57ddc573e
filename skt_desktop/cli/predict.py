"""`skt predict`."""

import os
from argparse import Namespace
from pathlib import Path

from skt_desktop.cli.options import naming_the_option, reading_options
from skt_desktop.core.errors import DataError
from skt_desktop.core.report import Paper
from skt_desktop.core.system import require_libraries
from skt_desktop.core.text import listed
from skt_desktop.reporting.csv_text import csv_bytes
from skt_desktop.reporting.predicting.about import cautions_of
from skt_desktop.reporting.predicting.table import ScoredTable
from skt_desktop.reporting.scheme_words import scored_on
from skt_desktop.reporting.shown import tiles
from skt_desktop.tables.features import is_feature
from skt_desktop.workflows.models import open_model
from skt_desktop.workflows.predict import predict_table, read_for
from skt_desktop.workflows.writing import check_targets, write_files


def predict(options: Namespace) -> int:
    inputs, out = [options.model, Path(options.table)], options.out
    check_targets([out], inputs)
    model = open_model(options.model)
    with naming_the_option():
        scored = predict_table(model, read_for(model, options.table, reading_options(options)))

    contents = {out: csv_bytes(scored.predictions(), has_semicolons=options.semicolons)}
    report, metrics = (out.with_name(f"{out.stem}-{name}") for name in ("validation.pdf", "metrics.csv"))
    if scored.validation:
        contents[report] = _pdf(scored, Paper[options.paper.upper()])
        contents[metrics] = csv_bytes(scored.metrics(), has_semicolons=options.semicolons)
    earlier = [path for path in (out, report, metrics) if os.path.lexists(path)]
    write_files(contents, inputs)

    _print(scored)
    for path in contents:
        print(f"{'Replaced' if path in earlier else 'Wrote'} '{path}'.")
    if stale := [path.name for path in earlier if path not in contents]:
        print(f"Left {listed(stale)} from an earlier table.")
    if unusable := scored.scores.unusable:
        remedy = "Mend the table." + " For a recording, give its folder." * any(
            is_feature(each.name) for each in model.inputs
        )
        raise DataError(f"No row could be scored: {listed(unusable, most=5, quote='')}. {remedy}")
    return 0


def _pdf(scored: ScoredTable, paper: Paper) -> bytes:
    """Qt is loaded only for a report."""
    require_libraries(for_window=False)
    from skt_desktop.render.application import start_qt
    from skt_desktop.render.pdf import report_pdf

    start_qt(headless=True)
    return report_pdf(scored.report(paper))


def _print(scored: ScoredTable) -> None:
    print(f"{scored.model.title}. {scored.text}")
    for note in (*scored.notes, *filter(None, [scored.why_not])):
        print(f"Note: {note}")
    for caution in cautions_of(scored.model):
        print(f"When it was made: {caution}")
    if found := scored.validation:
        print(scored_on(found.held_out))
        for tile in tiles(found.estimates, found.held_out):
            print(f"  {tile.label:<18} {tile.value}  ({tile.detail})")
    for caution in scored.cautions:
        print(f"Be wary: {caution}")
