"""What to be wary of in a comparison: each caution once, under the methods that it is about."""

from collections import defaultdict
from collections.abc import Collection

from skt_desktop.core.text import listed
from skt_desktop.reporting.cautions import own_cautions, study_cautions
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.responses import predictors_by_method


def shared_cautions(every: Collection[Findings]) -> tuple[str, ...]:
    """Those about the data."""
    return study_cautions(next(iter(every)).study, predictors_by_method(every))


def method_cautions(every: Collection[Findings]) -> tuple[str, ...]:
    """A line for each set of methods that has cautions in common, the largest set first."""
    methods = defaultdict[str, list[str]](list)
    for findings in every:
        for caution in own_cautions(findings):
            methods[caution].append(findings.label)
    lines = defaultdict[tuple[str, ...], list[str]](list)
    for caution, labels in methods.items():
        lines[tuple(labels)].append(caution)

    def heading(labels: tuple[str, ...]) -> str:
        return "Each method" if len(labels) == len(every) > 1 else listed(labels, len(labels), quote="")

    return tuple(
        f"{heading(labels)}: {' '.join(lines[labels])}" for labels in sorted(lines, key=len, reverse=True)
    )
