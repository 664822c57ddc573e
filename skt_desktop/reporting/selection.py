"""How a model chose its terms one at a time: its sparse vector c, and the error as terms were added."""

import numpy as np
import pandas as pd

from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Colour, Line, Mark, Points
from skt_desktop.core.report import Block, Figures, Paragraph, Section, Table
from skt_desktop.core.text import counted, significant
from skt_desktop.learners.supanova2006.record import HasSelection, Selection
from skt_desktop.reporting.terms import term_name
from skt_desktop.tables.target import Target

CONSTANT = "(constant)"
METHODS = {"adjusted": "Adjusted", "unadjusted": "Unadjusted", "lasso": "Lasso"}


def selection_section(model: object, target: Target) -> tuple[Section, ...]:
    """Empty for a model that has no such record."""
    if not isinstance(model, HasSelection):
        return ()
    blocks: list[Block] = [Paragraph(_summary(model))]
    rows = tuple(
        (f"{order}. {term}", significant(c)) for order, term, c in selection_table(model).to_numpy().tolist()
    )
    if rows:
        blocks.append(Table(("Term, in the order chosen", "Weight c"), rows, numeric=(1,)))
    blocks.append(Paragraph(_error_guide(model.selection_)))
    blocks.append(Figures((selection_figure(model.selection_, target),)))
    return (Section("How the terms were chosen", tuple(blocks)),)


def selection_table(model: object) -> pd.DataFrame:
    """The weights above zero, unrounded. It has no rows for a model that has no such record."""
    terms, c = (model.selection_.terms, model.selection_.c) if isinstance(model, HasSelection) else ((), ())
    names = [term_name(term) if term else CONSTANT for term in terms]
    return pd.DataFrame({"order": np.arange(1, len(names) + 1), "term": names, "c": np.array(c)})


def selection_figure(selection: Selection, target: Target) -> Figure:
    marks: list[Mark] = [
        Line(
            key=method,
            label=METHODS[method],
            x=np.arange(len(errors), dtype=float),
            y=100 * errors,
            colour=colour,
            dashed=method != selection.method,
        )
        for colour, (method, errors) in enumerate(selection.errors.items())
    ]
    errors = selection.errors[selection.method][: selection.limit + 1]
    is_reached = len(errors) > selection.limit
    marks.append(
        Points(
            key="limit",
            label=f"{'Limit' if is_reached else 'Stopped'}: {len(errors) - 1:,}",
            x=np.array([len(errors) - 1.0]),
            y=100 * errors[-1:],
            colour=Colour.INK,
            shape="marker",
        )
    )
    return Figure(
        "Error as terms are added",
        f"Final model, training rows · {target.label}",
        Axis("Number of terms, counting any constant", covers=(0, 5)),
        Axis("Squared error left (%)", covers=(0, 100)),
        tuple(marks),
    )


def _summary(model: HasSelection) -> str:
    selection = model.selection_
    source = "chosen by validation" if selection.is_limit_validated else "as set"
    kept = counted(sum(map(bool, selection.terms)), "term")
    if () in selection.terms:
        kept += " and the constant, which is the same for every patient and counts towards the limit"
    sentences = [
        f"The model kept {kept}. It had {counted(selection.candidates, 'candidate')} and a limit of "
        f"{selection.limit:,}, {source}."
    ]
    if any(selection.terms) and not model.terms_:
        sentences.append("Such terms did not predict held-out patients, so the risks make no use of them.")
    if selection.terms:
        sentences.append(
            "The weight c sets how freely a term may follow the data, and is not the size of its effect. "
            "Every other candidate has a weight of zero."
        )
    return " ".join(sentences)


def _error_guide(selection: Selection) -> str:
    lasso = " Lasso lets terms in gradually." if "lasso" in selection.errors else ""
    return (
        "Terms were added one at a time. Adjusted works out the earlier weights again after each; unadjusted "
        f"leaves them as they were.{lasso} The solid line is the way that this model used. The error is on "
        "the training rows, so it falls even where a term only fits chance."
    )
