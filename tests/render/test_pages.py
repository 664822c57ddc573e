"""How a report falls on its pages."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from PySide6.QtGui import QColor, QImage, QPainter

from skt_desktop.core.report import Code, Paper, Paragraph, Report, Section, Table
from skt_desktop.render.application import start_qt
from skt_desktop.render.images import hidden_view
from skt_desktop.render.pages import Pages
from skt_desktop.render.pdf import report_pdf
from skt_desktop.reporting.document import ReportOptions
from skt_desktop.workflows.fit import run_fit


@pytest.fixture(autouse=True)
def _application(qapp):
    start_qt()


def page_texts(report):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(report_pdf(report))).pages]


def assert_inside_the_margins(report):
    with hidden_view() as view:
        pages = Pages(report, view)
        list(pages.lay_out())
        for place in range(len(pages)):
            image = QImage(pages.sheet.size().toSize(), QImage.Format.Format_Grayscale8)
            image.fill(QColor("white"))
            with QPainter(image) as painter:
                list(pages.paint(place, painter))
            ink = np.array(image.constBits()).reshape(image.height(), -1)[:, : image.width()] < 250
            assert not any(
                part.any() for part in (ink[:, :52], ink[:, -52:], ink[:52], ink[-54:-47], ink[-28:])
            )


@pytest.mark.parametrize("paper", Paper)
def test_a_long_table_repeats_its_header_and_splits_no_row(paper):
    rows = tuple((f"start{i}x " + "word " * (i % 60) + f"end{i}x", str(i)) for i in range(120))
    section = Section("Long", (Table(("Name", "Number"), rows, numeric=(1,)),))
    _, *texts = page_texts(Report("T", "S", "F", (), (section,), paper=paper))
    assert len(texts) > 3
    for number, text in enumerate(texts, start=2):
        assert text.count("Name Number") == 1
        assert re.findall(r"start(\d+)x", text) == re.findall(r"end(\d+)x", text)
        assert f"Page {number} of {len(texts) + 1}" in text
    assert sum(text.count("start") for text in texts) == 120


def test_wide_tables_and_long_text_stay_inside_the_page_and_lose_nothing():
    header = ("Name", *(f"Heading{j}" for j in range(24)))
    wide = Table(header, (("x" * 300, *(f"1,234.{j:03}" for j in range(24))),), numeric=tuple(range(1, 25)))
    blocks = wide, Paragraph("Ударение " * 3000), Code(tuple(f"--only {'n' * 90}{i}" for i in range(80)))
    report = Report("T", "S", "F", (), (Section("All", blocks),))
    text = " ".join(page_texts(report))
    assert all(cell in text for cell in wide.rows[0][1:])
    assert (text.count("Ударение"), text.count("--only")) == (3000, 80)
    assert_inside_the_margins(report)


def test_685_long_names_stay_readable_and_page_one_stands_alone(request_for, using):
    names = [f"wavelet-LLH_glszm_LargeAreaHighGrayLevelEmphasis_Доза_{p}" for p in range(685)]
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 685)).round(2), columns=names)
    run = run_fit(using(request_for(frame.assign(y=np.arange(60) % 2), outcome="y"), "lda"))
    report = run.report(ReportOptions("A long title " * 15, "An Author, " * 36, paper=Paper.LETTER))
    texts = page_texts(report)
    assert "not a certified medical device" in texts[0]
    assert all(f"{name} " in " ".join(texts) for name in names[::50])
    assert len(texts) < 35
    assert_inside_the_margins(report)
