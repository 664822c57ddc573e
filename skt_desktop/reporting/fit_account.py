"""How a fit went, in words: its own notes, what its folds did differently, and whether they converged."""

from collections import Counter

from skt_desktop.core.report import Paragraph, Section
from skt_desktop.core.text import counted
from skt_desktop.learners.records import HasAccount
from skt_desktop.reporting.findings import Findings


def account_notes(findings: Findings) -> list[str]:
    if not isinstance(findings.model, HasAccount):
        return []
    final, folds = findings.model.account_, [each.account_ for each in findings.fold_models]
    notes = list(final.notes)
    for variant, count in Counter(each.variant for each in folds if each.variant != final.variant).items():
        notes.append(
            f"The final model used {final.variant}, but {count} of the {len(folds)} models in validation, "
            f"whose rows differ, used {variant}."
        )
    return [*notes, *convergence_notes(findings)]


def convergence_notes(findings: Findings) -> list[str]:
    if not isinstance(findings.model, HasAccount):
        return []
    folds = sum(not each.account_.has_converged for each in findings.fold_models)
    which = ["the final model"] * (not findings.model.account_.has_converged) + [
        counted(folds, findings.plan.noun)
    ] * bool(folds)
    if not which:
        return []
    return [
        f"The fit stopped before it converged in {' and '.join(which)}. {findings.learner.if_unconverged}"
    ]


def account_sections(findings: Findings) -> list[Section]:
    notes = account_notes(findings)
    return [Section("The fit", (Paragraph(" ".join(notes)),))] if notes else []
