"""`skt cardiac`."""

import os
import re
from argparse import Namespace
from pathlib import Path

from skt_desktop.cardiac.records import Grade
from skt_desktop.core.errors import SettingError
from skt_desktop.core.report import Paper
from skt_desktop.core.system import require_libraries
from skt_desktop.core.text import counted
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.example_list import PREFIX
from skt_desktop.tables.examples import load_example
from skt_desktop.tables.recordings.batch import measured
from skt_desktop.tables.recordings.survey import Sought, survey
from skt_desktop.workflows.writing import check_targets, export_table, write_files

MOST_LISTED = 30


def cardiac(options: Namespace) -> int:
    if options.pages:
        require_libraries(for_window=False)
    dataset, remarks = _dataset(options)
    assert dataset.recordings is not None
    is_replaced = os.path.lexists(options.out)
    export_table(dataset, options.out, dataset.paths, has_semicolons=options.semicolons)

    for note in (
        *dataset.notes,
        *remarks,
        *["The recordings are simulated."] * dataset.is_simulated,
    ):
        print(note)
    doubtful = [each for each in dataset.recordings.items if each.measurement.grade is not Grade.GOOD]
    for each in doubtful[:MOST_LISTED]:
        print(f"  {each.name}: {each.status}")
    if rest := doubtful[MOST_LISTED:]:
        print(f"  and {len(rest):,} more: see the column 'status'")
    print(f"{'Replaced' if is_replaced else 'Wrote'} '{options.out}'.")
    if options.pages:
        print(_write_pages(dataset, options.pages, Paper[options.paper.upper()]))
    return 0


def _dataset(options: Namespace) -> tuple[Dataset, list[str]]:
    """And what else to say of the files."""
    given = {"rate_hz": options.rate, "ecg": options.ecg, "diagnoses": options.diagnoses}
    changes = {key: value for key, value in given.items() if value is not None}
    if options.recordings[0].startswith(PREFIX):
        if options.recordings != [f"{PREFIX}mcg"] or changes or options.description:
            raise SettingError(f"The example of recordings is {PREFIX}mcg. Give it alone, with --out.")
        return load_example("mcg")[0], []
    if options.description and options.description.suffix.lower() != ".toml":
        raise SettingError("A description's name ends in .toml. Rename it.")
    found = survey(Sought((*map(Path, options.recordings), *filter(None, [options.description])), changes))
    check_targets([options.out], found.paths)
    return measured(found), found.remarks


def _write_pages(dataset: Dataset, folder: Path, paper: Paper) -> str:
    """Qt is loaded only for these."""
    from skt_desktop.render.application import start_qt
    from skt_desktop.render.pdf import report_pdf
    from skt_desktop.workflows.recordings import page_of

    assert dataset.recordings is not None
    start_qt(headless=True)
    paths, replaced = set[Path](), 0
    for place, each in enumerate(dataset.recordings.items):
        if each.measurement.grade is not Grade.FAILED:
            name = re.sub(r"[/\\:]", " ", each.name)
            path = folder / f"{name}{f' {place + 1}' * (folder / f'{name}.pdf' in paths)}.pdf"
            replaced += os.path.lexists(path)
            write_files({path: report_pdf(page_of(dataset, place, paper))}, dataset.paths)
            paths.add(path)
    return (
        f"Wrote {counted(len(paths), 'page')} to '{folder}'"
        + f", replacing {replaced:,}" * bool(replaced)
        + "."
    )
