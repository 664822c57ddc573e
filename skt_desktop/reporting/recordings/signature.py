"""A model's terms drawn back onto the sensor grid."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from skt_desktop.cardiac.layout import Layout, usual_layout
from skt_desktop.core.marks import Scale
from skt_desktop.core.report import Figures, Paragraph, Section, Table
from skt_desktop.core.text import counted, listed, percent
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.recordings.sites import FROM_THE_FRONT, sites_figure
from skt_desktop.reporting.seldom import seldom_chosen
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.features import holds_features, site_of

TITLE = "Signature on the sensor grid"
MOST_PAIRS = 12


def signature_sections(findings: Findings) -> tuple[Section, ...]:
    """A term's share is divided equally among its predictors."""
    if not (findings.is_readable and holds_features(findings.dataset)):
        return ()
    layout = _layout_of(findings.dataset)
    shares, pairs = defaultdict[str, float](float), defaultdict[tuple[str, str], float](float)
    for term, share in zip(findings.model.terms_, findings.model.term_shares_.tolist(), strict=True):
        own = [site for site in map(site_of, term) if site and site in layout.places]
        for site in own:
            shares[site] += share / len(term)
        for first, second in combinations(sorted(set(own)), 2):
            pairs[first, second] += share
    if not shares:
        return (
            Section(
                TITLE, (Paragraph("The model uses no site’s delay or amplitude, so it has no signature."),)
            ),
        )
    strongest = sorted(pairs, key=lambda pair: -pairs[pair])[:MOST_PAIRS]
    figure = sites_figure(
        "Signature",
        f"Final model · {findings.cohort.target.label}",
        layout,
        {site: 100 * share for site, share in shares.items()},
        "share of the model’s variation",
        Scale(0, math.ceil(100 * max(shares.values())), unit="%"),
        [(*pair, pairs[pair] / (pairs[strongest[0]] or 1)) for pair in strongest],
        " ".join(
            ["An arc joins two sites that share a term."] * bool(pairs)
            + [FROM_THE_FRONT] * layout.is_measured
        ),
    )
    rest = 1 - sum(shares.values())
    text = (
        f"The model uses {len(shares)} of the {counted(len(layout.places), 'site')}"
        + (f", and {counted(len(pairs), 'pair')} of them together" if pairs else "")
        + f". The strongest {MOST_PAIRS} pairs are drawn" * (len(pairs) > MOST_PAIRS)
        + f". Predictors that belong to no site have {percent(rest)} of its variation" * (rest > 1e-9)
        + ". Neighbouring sites carry much the same signal, so a new sample may pick a neighbour instead."
    )
    rows = tuple((" and ".join(pair), percent(pairs[pair])) for pair in strongest)
    table = [Table(("Pair of sites", "Share of variation"), rows, numeric=(1,))] * bool(rows)
    doubts = _doubts(findings, sorted(shares, key=lambda site: -shares[site]))
    return (Section(TITLE, (Paragraph(text), *doubts, Figures((figure,)), *table)),)


def _doubts(findings: Findings, sites: Sequence[str]) -> list[Paragraph]:
    """A site with even one term that was usually chosen is not in doubt."""
    found = seldom_chosen(findings)
    firm = {site_of(name) for term in findings.model.terms_ if term not in found.chosen for name in term}
    if not (doubtful := [site for site in sites if site not in firm]):
        return []
    text = (
        f"Be wary of {listed(doubtful, len(doubtful), quote='')}: most of the {found.count} {found.noun} did "
        f"without the terms at {'that site' if len(doubtful) == 1 else 'those sites'}."
    )
    return [Paragraph(text, is_warning=True)]


def _layout_of(dataset: Dataset) -> Layout:
    if dataset.recordings:
        return dataset.recordings.layout
    return usual_layout([*dict.fromkeys(filter(None, map(site_of, dataset.columns)))])
