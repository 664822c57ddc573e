"""`skt explore`."""

import re
from argparse import Namespace
from dataclasses import replace

from skt_desktop.cli.learners import parsed_in_force, split_assignments
from skt_desktop.cli.options import chosen_roles, open_table
from skt_desktop.cli.outcome import with_any_outcome
from skt_desktop.cli.writing import report_options, write_result
from skt_desktop.core.errors import SettingError
from skt_desktop.core.text import listed
from skt_desktop.learners.exploring.registry import METHODS
from skt_desktop.reporting.exploring.explored import Viewing
from skt_desktop.tables.dataset import Dataset
from skt_desktop.workflows.explore import explore as run_exploration
from skt_desktop.workflows.export import EXPLORING_OUTPUTS, check_folder
from skt_desktop.workflows.project import Exploring, Request


def explore(options: Namespace) -> int:
    method = METHODS[options.method]
    seed = {"random_state": options.seed} if options.seed is not None and method.groups else {}
    settings = parsed_in_force(method.declaration, seed | split_assignments(options.set))
    report, table = report_options(options), with_any_outcome(options, open_table(options))
    roles, viewing = chosen_roles(options, table), _viewing(options, table.dataset)
    request = Request(table.dataset, roles, exploring=Exploring(options.method).having(settings))
    check_folder(options.out, EXPLORING_OUTPUTS, request.paths)

    result = run_exploration(request, viewing)
    if replace(result.viewing, colour=viewing.colour) != viewing:
        count = len(result.explored.components.names)
        raise SettingError(f"There are only {count} components. Choose --axes from 1 to {count}.")
    if viewing.map is not None and viewing.map not in (maps := result.view.maps):
        choices = f"Choose from {listed(maps)}." if maps else "It is for --method som."
        raise SettingError(f"There is no --map '{viewing.map}'. {choices}")
    written = write_result(result, report, options)
    print(result.view.text)
    for note in result.explored.scene.notes:
        print(f"Note: {note}")
    for change in request.dataset.recipe:
        print(f"Recipe: {change.text}")
    print(written)
    return 0


def _viewing(options: Namespace, dataset: Dataset) -> Viewing:
    if not (axes := re.fullmatch(r"\s*([1-9]\d{0,3})\s*,\s*([1-9]\d{0,3})\s*", options.axes, re.ASCII)):
        raise SettingError(f"Write --axes as two components, as in 1,3, not '{options.axes}'.")
    return Viewing(
        int(axes[1]) - 1,
        int(axes[2]) - 1,
        options.colour and dataset.column(options.colour).name,
        options.map,
    )
