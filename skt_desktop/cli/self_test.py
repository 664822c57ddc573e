"""`skt self-test`."""

import os
from argparse import Namespace

from skt_desktop.core.report import Paper
from skt_desktop.render.application import start_qt
from skt_desktop.render.pdf import report_pdf
from skt_desktop.selftest import catalogue
from skt_desktop.selftest.check import Outcome
from skt_desktop.selftest.record import REMEDY, circumstances, record_of, verdict
from skt_desktop.selftest.sitting import Sitting
from skt_desktop.workflows.export import check_folder, with_suffix
from skt_desktop.workflows.writing import write_files


def self_test(options: Namespace) -> int:
    if out := options.out and with_suffix(options.out, ".pdf"):
        check_folder(out.parent, [out.name], ())
    start_qt(headless=True)
    sitting = Sitting(catalogue.GROUPS, _print)
    sitting.run()

    print()
    for label, text in circumstances(sitting):
        print(f"{label:<12} {text}")
    print(f"\n{verdict(sitting)}")
    if not sitting.has_passed:
        for outcome in sitting.failures:
            print(f"  {outcome.check.name}")
        print(REMEDY + " To write it, add --out FILE.pdf." * (not out))
    if out:
        is_replaced = os.path.lexists(out)
        write_files({out: report_pdf(record_of(sitting, Paper[options.paper.upper()]))}, ())
        print(f"{'Replaced' if is_replaced else 'Wrote'} '{out}'.")
    return 0 if sitting.has_passed else 1


def _print(outcome: Outcome) -> None:
    check = outcome.check
    group = next(name for name, checks in catalogue.GROUPS.items() if check in checks)
    print(f"{outcome.result}  {group:<14}  {check.name}", flush=True)
    if not outcome.has_passed:
        print(f"      Expected: {check.expected_text} ({check.tolerance_text}). Source: {check.source}")
        print(f"      Found:    {outcome.found_text}", flush=True)
