"""The permutation test, in words, a plot and a file."""

import numpy as np
import pandas as pd

from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Colour, Rule
from skt_desktop.core.report import Figures, Paragraph, Section
from skt_desktop.core.text import counted, p_equals
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.risk_plots import BINS, histogram
from skt_desktop.reporting.scheme_words import scheme_name
from skt_desktop.reporting.shown import shown_number


def permutation_section(findings: Findings) -> Section:
    test = findings.permutation
    assert test is not None
    count, measure, value = len(test.shuffled), test.measure, shown_number(test.observed, test.measure)
    times = counted(count, "time") if count == test.wanted else f"{count} of {test.wanted} times so far"
    within = f" of each {test.plan.noun}" * bool(
        test.plan.validation.split_column and not test.plan.is_separate
    )
    sentences = [
        f"The outcomes were shuffled among the patients{within} {times}, and each time the whole procedure "
        f"was redone, by {scheme_name(test.plan)}.",
        f"With the real outcomes the {measure.in_a_sentence} is {value}, and {test.as_good or 'none'} of the "
        f"shuffles did as well: {p_equals(test.p)}"
        + ", the smallest p that this many shuffles can give" * (not test.as_good)
        + ".",
    ]
    if not findings.plan.scores_rows_once:
        sentences.append("That figure is from one cross-validation too, so it differs from the headline.")
    if count == test.wanted:
        sentences.append(
            "So the predictors carry some signal, which does not say that it is enough to be useful."
            if test.p <= 0.05
            else "So chance alone could give this result."
        )
    scores = test.shuffled[~np.isnan(test.shuffled)]
    if np.unique(scores.round(9), return_counts=True)[1].max(initial=0) > max(count / 5, 2):
        sentences.append("Many shuffles tie, as the model then finds nothing and gives everyone the average.")
    marks = (
        *histogram(
            "shuffled",
            "Shuffled outcomes",
            scores,
            np.histogram_bin_edges(np.append(scores, test.observed), 2 * BINS),
            Colour.GUIDE,
        ),
        Rule(key="observed", label=f"Real outcomes, {value}", x=test.observed),
    )
    subtitle = f"{counted(count, 'shuffle')} · {findings.cohort.target.label}"
    figure = Figure("The result against chance", subtitle, Axis(measure.label), Axis("% of shuffles"), marks)
    return Section("Permutation test", (Paragraph(" ".join(sentences)), Figures((figure,))))


def permutation_table(findings: Findings) -> pd.DataFrame:
    test = findings.permutation
    rows = (
        [(k, test.measure.key, v, test.observed, test.p) for k, v in enumerate(test.shuffled, 1)]
        if test
        else []
    )
    return pd.DataFrame(rows, columns=["shuffle", "metric", "value", "observed", "p"])
