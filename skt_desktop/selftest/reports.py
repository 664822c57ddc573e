"""The checks of the PDF reports: each is drawn, and a known figure is looked for in its text."""

from collections.abc import Callable
from functools import partial

from skt_desktop.core.report import Paper, Report
from skt_desktop.prediction.scoring import score
from skt_desktop.render.pdf import pdf_steps
from skt_desktop.render.theme import FONT_FAMILY
from skt_desktop.reporting.document import PARTS, ReportOptions
from skt_desktop.reporting.predicting.patient import assess, patient_report
from skt_desktop.selftest import known
from skt_desktop.selftest.bench import LOGISTIC, SUPANOVA, Bench
from skt_desktop.selftest.check import Check, Drawing, Mismatch
from skt_desktop.selftest.exploring import IRIS_SDS, PUBLISHED_PCA, explored
from skt_desktop.selftest.files import scored_patients
from skt_desktop.selftest.pdf_reading import Pdf
from skt_desktop.selftest.recordings import measured_file
from skt_desktop.selftest.samples import HEART_RATE_BPM
from skt_desktop.workflows.recordings import page_of

BRIEF = ReportOptions(omitted=frozenset(PARTS))


def _check(name: str, source: str, phrase: str, make: Callable[[Bench], Report]) -> Check:
    return Check(name, source, _saying(phrase), make, draw=partial(_drawn, phrase))


def _saying(phrase: str) -> str:
    return f"Says “{phrase}”"


def _drawn(phrase: str, report: Report) -> Drawing:
    pdf = Pdf((yield from pdf_steps(report)))
    if not any(name.startswith(FONT_FAMILY) for name in pdf.fonts):
        raise Mismatch(f"The font {FONT_FAMILY} is not embedded.")
    texts = list(map(pdf.text, pdf.pages))
    if not texts or (len(texts) > 1) != bool(report.sections):
        raise Mismatch(f"It has {len(texts)} pages.")
    for number, text in enumerate(texts, start=1):
        if f"Page{number}of{len(texts)}" not in text:
            raise Mismatch(f"Page {number} of {len(texts)} does not say so.")
    wanted = [phrase, report.title, *(section.title for section in report.sections)]
    whole = "".join(texts)
    if lost := [each for each in wanted if "".join(each.split()) not in whole]:
        raise Mismatch(f"It does not say “{lost[0]}”.")
    return _saying(phrase)


def _patient(bench: Bench) -> Report:
    scored = scored_patients(bench)
    scores = score(scored.model, scored.scores.frame.iloc[:1], {}, bench.monitor)
    return patient_report(scored.model, assess(scored.model, scores), Paper.LETTER)


_AUC, _LOW, _HIGH = known.AUC
CHECKS = (
    _check(
        "Report of SUPANOVA",
        "The simulated cohort",
        "300 patients",
        lambda bench: bench.run(SUPANOVA).report(),
    ),
    _check(
        "Report of a regression",
        "R’s pROC",
        f"AUC {_AUC:.3f}",
        lambda bench: bench.run(LOGISTIC).report(),
    ),
    _check(
        "Report of a comparison",
        "R’s pROC",
        f"{_AUC + known.AUC_DIFFERENCE[0]:.3f}",
        lambda bench: bench.comparison.report(BRIEF),
    ),
    _check(
        "Report of an exploration",
        PUBLISHED_PCA,
        f"{IRIS_SDS[0] ** 2 / len(IRIS_SDS):.1%}",
        lambda bench: explored(bench, bench.open("example:iris"), "pca").report(BRIEF),
    ),
    _check(
        "Report of an external validation",
        "R’s glm and pROC",
        f"AUC {known.NEW_AUC[0]:.3f}",
        lambda bench: scored_patients(bench).report(),
    ),
    _check("A patient’s page", "R’s glm", f"{known.FIRST_PATIENT[0]:.1%}", _patient),
    _check(
        "A recording’s page",
        "Simulated waves",
        f"at {HEART_RATE_BPM} a minute",
        lambda bench: page_of(measured_file("simulated-edf.edf", bench), 0, Paper.A4),
    ),
)
