"""`skt read`."""

import os
from argparse import Namespace

from skt_desktop.cli.options import open_table
from skt_desktop.core.text import counted
from skt_desktop.tables.assignment import assign
from skt_desktop.tables.columns import Column
from skt_desktop.tables.data_check import check_data
from skt_desktop.workflows.writing import export_table

MOST_COLUMNS = 300
LONGEST_NAME = 48


def read(options: Namespace) -> int:
    dataset, roles = open_table(options)
    assignment = assign(dataset, roles)
    is_replaced = options.out is not None and os.path.lexists(options.out)
    if options.out:
        export_table(dataset, options.out, dataset.paths)

    print(f"{dataset.name}: {counted(dataset.row_count, 'row')}, {counted(len(dataset.columns), 'column')}")
    for label, text in dataset.reading.settings() if dataset.reading else ():
        print(f"  {label:<14} {text}")
    columns = list(dataset.columns.values())[:MOST_COLUMNS]
    width = min(max(len("Column"), *(len(column.name) for column in columns)), LONGEST_NAME)
    print(f"\n  {'Column':<{width}}  {'Type':<10}  {'Role':<9}  {'Missing':>7}  Values")
    for column in columns:
        role = assignment.of(column).value
        start = f"  {column.name:<{width}}  {column.kind.value:<10}  {role:<9}"
        print(f"{start}  {column.gaps:>7,}  {_about(column)}")
    if rest := len(dataset.columns) - len(columns):
        print(f"  and {counted(rest, 'more column')}")
    print()
    for note in dataset.notes:
        print(f"Note: {note}")
    for change in dataset.recipe:
        print(f"Recipe: {change.text}")
    for concern in check_data(dataset, assignment).concerns:
        print(f"Check: {concern.text}")
    if options.out:
        print(f"{'Replaced' if is_replaced else 'Wrote'} '{options.out}'.")
    return 0


def _about(column: Column) -> str:
    described = f"  [{column.caption}]" if column.caption != column.name else ""
    return column.outline + described
