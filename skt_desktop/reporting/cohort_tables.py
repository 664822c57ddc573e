"""The cohort table by outcome, and the training patients beside the test patients."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
import pandas as pd

from skt_desktop.core.report import Block, Bullets, Paragraph, Section, Table
from skt_desktop.core.text import counted, listed, p_value, percent, plain
from skt_desktop.reporting.document import rest_in
from skt_desktop.reporting.findings import Findings, Study
from skt_desktop.reporting.responses import Used, users_of
from skt_desktop.tables.cohort import Cohort
from skt_desktop.tables.recipe.privacy import is_private
from skt_desktop.validation.characteristics import Characteristic, Characteristics

MOST_LINES = 30
MOST_USED = 12
LEADING = 8
"""A table’s first columns, where age and sex usually stand, are shown however many follow."""
MOST_CODINGS = 8
INDENT = "\u00a0" * 4
_TESTS = {
    "Welch": "Welch’s test of means",
    "Mann–Whitney": "the Mann–Whitney test of ranks",
    "Kruskal–Wallis": "the Kruskal–Wallis test of ranks",
    "Spearman": "Spearman’s rank correlation (ρ)",
    "χ²": "Pearson’s χ² test",
    "Fisher": "Fisher’s test, where a cell expects under 5 patients",
}


def cohort_sections(study: Study, used: Used) -> list[Section]:
    """The `used` predictors are shown first, where there are too many to show all."""
    cohort, found = study.plan.cohort, study.by_outcome
    target, whom = cohort.target, "training patients" if study.plan.is_separate else "patients"
    lines, cut = _chosen(found, [target.column], used, "cohort.csv")
    guide = [
        f"The {whom}, {'by' if target.levels else 'and how each predictor goes with'} {target.column}.",
        *["Each is described by their first row."] * cohort.has_repeats,
        *cut,
    ]
    names = [f"{target.column} = {level}" if len(level) <= 3 else level for level in found.groups]
    blocks: tuple[Block, ...] = (
        Paragraph(" ".join(guide)),
        _table(study, found, lines, names),
        Paragraph(_legend(found, lines)),
    )
    return [Section("Cohort table", blocks), *_differences(study, used)]


def _differences(study: Study, used: Used) -> list[Section]:
    if (found := study.by_cohort) is None:
        return []
    first = [study.plan.cohort.target.column, *study.miscoded[:MOST_USED]]
    lines, cut = _chosen(found, first, used, "cohort_differences.csv")
    differing = sum(line.q < 0.05 for line in found.lines)
    guide = [
        f"The two cohorts differ in {differing:,} of the {len(found.lines):,} columns described, at q < 0.05."
    ]
    codings = tuple(_codings(study, name, used) for name in study.miscoded)
    smd = (
        " SMD is the standardised difference, test minus training: of two categories it is the second’s, "
        "and for more it has no sign. Over 0.2 or so either way, it is worth noting."
    )
    table = _table(study, found, lines, found.groups, is_shift=True)
    blocks: list[Block] = [Paragraph(" ".join([*guide, *cut]))]
    blocks += [Bullets.first(codings, MOST_CODINGS)] if codings else []
    return [Section("How the test patients differ", (*blocks, table, Paragraph(_legend(found, lines) + smd)))]


def _codings(study: Study, name: str, used: Used) -> str:
    def coding(cohort: Cohort) -> str:
        own = next(each for each in study.plan.tested.predictors if each.name == name).take(cohort.positions)
        if is_private(study.dataset, (name,)):
            return counted(own.distinct, "different value")
        if own.is_numeric and own.distinct > 2:
            return f"{own.distinct:,} different amounts, with a mean of {plain(own.values.mean())},"
        return listed(list(own.cells.spelled().texts), most=4)

    is_used = any(name in own for own in used.values())
    if len(used) > 1:
        effect = f" It is used by {users_of(name, used)}."
        effect += " A model that uses it misreads the test patients." * is_used
    elif is_used:
        effect = " This model uses it, and so misreads the test patients."
    else:
        effect = " This model does not use it."
    return (
        f"'{name}' seems coded differently: it has {coding(study.plan.cohort)} in training, but "
        f"{coding(study.plan.tested)} in the test patients.{effect}"
    )


def _chosen(
    found: Characteristics, first: Sequence[str], used: Used, file: str
) -> tuple[list[Characteristic], list[str]]:
    """The shortest model's predictors lead, and the table grows if it must to hold every model's."""
    if len(found.lines) <= MOST_LINES:
        return list(found.lines), []
    models = sorted(used.values(), key=len)
    predictors = (name for own in models for name in (own if len(own) <= MOST_LINES else own[:MOST_USED]))
    first = [*first, *predictors, *(line.name for line in found.lines[:LEADING])]
    places = {name: place for place, name in enumerate(dict.fromkeys(first))}
    ordered = sorted(
        found.lines, key=lambda line: (places.get(line.name, len(first)), np.nan_to_num(line.p, nan=2))
    )
    count = max(MOST_LINES, sum(line.name in places for line in ordered))
    if count == len(ordered):
        return ordered, []
    whose, is_cut = "the model’s" if len(used) == 1 else "each model’s", len(models[-1]) > MOST_LINES
    limit = f" (the strongest {MOST_USED}, where it has over {MOST_LINES})" * is_cut
    rest = ", and then those with the least p" * (ordered[count - 1].name not in places)
    text = (
        f"Of {len(found.lines):,} columns, this shows {count}: {whose} predictors{limit}"
        f"{',' if rest else ' and'} the table’s first few{rest}. {rest_in(file)}"
    )
    return ordered[:count], [text]


def _legend(found: Characteristics, lines: Collection[Characteristic]) -> str:
    tests = [text for name, text in _TESTS.items() if any(line.test == name for line in lines)]
    notes = ["Percentages are of the patients with a value."] * any(line.levels for line in lines)
    notes += ["IQR gives the lower and upper quartiles."] * any(
        not line.levels and len(line.figures) == 3 for line in lines
    )
    text = " ".join(notes)
    if not tests:
        return text
    return (
        f"{text} The test that gave each p is named under it: {listed(tests, quote='')}. q is p adjusted "
        f"for all {sum(bool(line.test) for line in found.lines):,} tests (Benjamini and Hochberg): of the "
        "rows with q under 0.05, about one in 20 at most is expected to be chance."
    )


def _table(
    study: Study,
    found: Characteristics,
    lines: Sequence[Characteristic],
    names: Sequence[str],
    *,
    is_shift: bool = False,
) -> Table:
    sets = range(int(is_shift), len(found.sizes))
    effect = "SMD" if is_shift else "" if found.groups else study.plan.cohort.target.column
    header = (
        "Characteristic",
        *(f"{['All', *names][k]}\nn = {found.sizes[k]:,}" for k in sets),
        *[effect] * bool(effect),
        *("p", "q"),
    )
    rows = []
    for line in lines:
        flag = ", coded differently?" * (is_shift and line.name in study.miscoded)
        own = "" if np.isnan(line.effect) else f"{line.effect:z.2f}".replace("-", "−")
        own = "no overlap" if np.isinf(line.effect) else "ρ " * bool(own and not found.groups) + own
        tests = *[own] * bool(effect), f"{p_value(line.p)}\n{line.test}".strip(), p_value(line.q)
        name = study.dataset.columns[line.name].caption
        if not line.levels:
            kind = "mean (SD)" if len(line.figures) == 2 else "median (IQR)"
            rows.append((f"{name}\n{kind}{flag}", *(_summary(line, k) for k in sets), *tests))
            continue
        rows.append((f"{name}\nn (%){flag}", *[""] * len(sets), *tests))
        for j, level in enumerate(line.levels):
            median = [f"median {plain(line.medians[j])}" if line.medians else ""] * bool(effect)
            rows.append((INDENT + level, *(_count(line, j, k) for k in sets), *median, "", ""))
    return Table(header, tuple(rows), numeric=tuple(range(1, len(header))))


def _summary(line: Characteristic, k: int) -> str:
    if not line.known[k]:
        return "no values"
    middle, *spread = map(plain, line.figures[:, k])
    return f"{middle}\n({' to '.join(spread)})"


def _count(line: Characteristic, level: int, k: int) -> str:
    count = line.figures[level, k]
    return f"{count:,.0f} ({percent(count / line.known[k])})" if line.known[k] else "no values"


def _lines(found: Characteristics) -> Iterator[dict[str, object]]:
    for line in found.lines:
        for k, group in enumerate(("(all)", *found.groups)):
            shared = {"column": line.name, "group": group, "known": int(line.known[k]), "test": line.test}
            shared |= {"p": line.p, "q": line.q, "smd" if found.groups else "rho": line.effect}
            if not line.levels:
                keys = (
                    ("mean", "sd")
                    if len(line.figures) == 2
                    else ("median", "lower_quartile", "upper_quartile")
                )
                yield shared | dict(zip(keys, line.figures[:, k], strict=True))
            for j, level in enumerate(line.levels):
                median = line.medians[j] if line.medians else np.nan
                yield shared | {"level": level, "count": int(line.figures[j, k]), "outcome_median": median}


def _file(found: Characteristics | None) -> pd.DataFrame:
    effects = ["rho", "outcome_median"] if found and not found.groups else ["smd"]
    figures = ["known", "count", "mean", "sd", "median", "lower_quartile", "upper_quartile", *effects]
    columns = ["column", "level", "group", *figures, "test", "p", "q"]
    return pd.DataFrame(list(_lines(found)) if found else [], columns=columns).astype({"count": "Int64"})


def cohort_table(findings: Findings) -> pd.DataFrame:
    return _file(findings.study.by_outcome)


def differences_table(findings: Findings) -> pd.DataFrame:
    return _file(findings.study.by_cohort)
