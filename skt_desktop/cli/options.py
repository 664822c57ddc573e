"""Reading options, recipe steps and roles, from their spellings on the command line."""

import re
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from skt_desktop.core.errors import DataError, FileError, SettingError, UnsettledError
from skt_desktop.core.text import category_key, split_values
from skt_desktop.tables.assignment import assign
from skt_desktop.tables.columns import ColumnKind
from skt_desktop.tables.dataset import Dataset, Step
from skt_desktop.tables.numbers import MISSING_CODES
from skt_desktop.tables.prepared import Prepared, load, read_source
from skt_desktop.tables.reading import SEPARATOR_NAMES, Options, parse_encoding, parse_rows
from skt_desktop.tables.recipe.append import Append
from skt_desktop.tables.recipe.column_changes import DeclareMissing, Describe, MergeCategories, SetType
from skt_desktop.tables.recipe.conditions import Comparison, Condition
from skt_desktop.tables.recipe.filters import Filter
from skt_desktop.tables.recipe.join import Join
from skt_desktop.tables.roles import Roles, default_roles

_FLAGS = {"header": "--header-rows", "last_row": "--last-row", "day_first": "--dates"}
_SIGNS = {
    ">=": Comparison.AT_LEAST,
    "<=": Comparison.AT_MOST,
    "!=": Comparison.IS_NOT,
    "≥": Comparison.AT_LEAST,
    "≤": Comparison.AT_MOST,
    ">": Comparison.ABOVE,
    "<": Comparison.BELOW,
    "=": Comparison.IS,
}
_WITHOUT_VALUES = {Comparison.IS: Comparison.IS_MISSING, Comparison.IS_NOT: Comparison.IS_FILLED}
_KINDS = {kind.value.removeprefix("free "): kind for kind in ColumnKind}


@contextmanager
def naming_the_option() -> Iterator[None]:
    try:
        yield
    except UnsettledError as error:
        raise FileError(f"{error} The option is {_FLAGS.get(error.option, '--' + error.option)}.") from None


def open_table(options: Namespace) -> Prepared:
    """Tables are brought in first, then columns changed, then rows filtered."""
    with naming_the_option():
        table = load(options.table, reading_options(options))
    # A patient column that the table lacks may be in one that is joined.
    table = _with_patient(table, options) if table.dataset.find(options.patient or "") else table
    for path in options.append:
        other = other_table(path, options)
        step = Append.suggested(table.dataset, other, table.roles.patient, default_roles(other).patient)
        table = table.with_step(replace(step, patients_differ=options.separate_patients))
    for path in options.join:
        key = table.dataset.column(options.by).name if options.by else table.roles.patient
        if key is None:
            raise SettingError("There is no patient column to join by. Name the identifier with --by.")
        other = other_table(path, options)
        other_key = default_roles(other).patient or other.column(key).name
        table = table.with_step(Join.suggested(table.dataset, other, key, other_key))
    for flag in ("missing_in", "type", "merge", "unit"):
        for text in getattr(options, flag):
            table = table.with_step(_column_change(flag, text, table.dataset))
    for text in options.where:
        table = table.with_step(Filter(parse_condition(text, table.dataset)))
    return _with_patient(table, options)


def _with_patient(table: Prepared, options: Namespace) -> Prepared:
    if options.patient is None:
        return table
    name = table.dataset.column(options.patient).name if options.patient else None
    return table._replace(roles=replace(table.roles, patient=name))


def chosen_roles(options: Namespace, table: Prepared) -> Roles:
    dataset, roles = table.dataset, table.roles
    ignored, used = (
        [dataset.column(n) for n in names] for names in (options.ignore, options.use + options.only)
    )
    if options.only:
        ignored += [column for column in dataset.columns.values() if column not in used]
    if any(column.name == roles.patient for column in used):
        raise DataError(f"'{roles.patient}' is the patient column, so it is no predictor. Change --patient.")
    return assign(dataset, roles).using(used).leaving_out(column.name for column in ignored)


def reading_options(options: Namespace) -> Options:
    separators = {name: mark for mark, name in SEPARATOR_NAMES.items()} | {r"\t": "\t"}
    separator = separators.get(options.separator, options.separator)
    if separator is not None and (len(separator) != 1 or not separator.isascii() or separator in '"\r\n'):
        raise SettingError(
            f"The separator is one character, or one of {', '.join(SEPARATOR_NAMES.values())}."
        )
    kept = {category_key(code) for code in options.not_missing}
    return Options(
        sheet=options.sheet,
        header=None if options.header_rows is None else parse_rows(options.header_rows),
        last_row=options.last_row,
        separator=separator,
        decimal={"point": ".", "comma": ","}.get(options.decimal, options.decimal),
        encoding=options.encoding and parse_encoding(options.encoding),
        day_first=options.dates and options.dates == "day-first",
        missing=(*(code for code in MISSING_CODES if category_key(code) not in kept), *options.missing),
    )


def other_table(path: str, options: Namespace, sheet: str | None = None) -> Dataset:
    """Its layout is its own, but the missing codes are the same."""
    try:
        return read_source(Path(path), Options(sheet=sheet, missing=reading_options(options).missing))
    except UnsettledError as error:
        raise FileError(f"{error} First write a clean copy of '{path}' with 'skt read --out'.") from None


def parse_condition(text: str, dataset: Dataset) -> Condition:
    name, sign, rest = _split(text, "|".join(_SIGNS), dataset, "COL>=2, COL=a,b or COL!=a")
    comparison = _SIGNS[sign]
    if not rest and comparison in _WITHOUT_VALUES:
        return Condition(name, _WITHOUT_VALUES[comparison])
    return Condition(name, comparison, split_values(rest) if comparison in _WITHOUT_VALUES else (rest,))


def _column_change(flag: str, text: str, dataset: Dataset) -> Step:
    forms = {"missing_in": "COL=CODE,CODE", "type": "COL=TYPE", "unit": "COL=UNIT", "merge": "COL=A,B:NEW"}
    name, _, rest = _split(text, "=", dataset, forms[flag])
    match flag:
        case "missing_in":
            return DeclareMissing((name,), split_values(rest))
        case "unit":
            return Describe((name,), unit=rest)
        case "merge" if ":" in rest:
            categories, into = rest.rsplit(":", 1)
            return MergeCategories(name, split_values(categories), into)
        case "type" if rest.lower() in _KINDS:
            return SetType((name,), _KINDS[rest.lower()])
    choices = f", with one of {', '.join(_KINDS)}" if flag == "type" else ""
    raise SettingError(f"Write '{text}' as {forms[flag]}{choices}.")


def _split(text: str, signs: str, dataset: Dataset, form: str) -> tuple[str, str, str]:
    """At the last sign that follows a column's name, since a name may hold a sign too."""
    found = list(re.finditer(signs, text))
    if not found:
        raise SettingError(f"Write '{text}' as {form}, in quotation marks.")
    sign = next((each for each in reversed(found) if dataset.find(text[: each.start()])), found[0])
    return dataset.column(text[: sign.start()].strip()).name, sign[0], text[sign.end() :].strip()
