import io
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter

from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Band, Bars, Cells, ClassColour, Colour, Line, Points, Rule
from skt_desktop.core.report import Figures, Report, Section, Table
from skt_desktop.core.text import DISCLAIMER
from skt_desktop.render.application import start_qt
from skt_desktop.render.images import figure_image, hidden_view, pdf_bytes, svg_bytes
from skt_desktop.render.legend import lay_out
from skt_desktop.render.marks import whisker_colour
from skt_desktop.render.pdf import report_pdf
from skt_desktop.render.shortening import shortened
from skt_desktop.render.theme import LIGHT, font
from skt_desktop.workflows.fit import run_fit

UNIT = np.array([0.0, 1.0])
MARKS = [
    Line(key="m", x=UNIT, y=UNIT),
    Points(key="m", x=UNIT, y=UNIT),
    Band(key="m", x=UNIT, low=UNIT, high=UNIT + 1),
    Bars(key="m", values=UNIT),
    Cells(key="m", x=UNIT, y=UNIT, values=np.eye(2)),
    Rule(key="m", y=0.5),
]


@pytest.fixture(autouse=True)
def _qt(qapp):
    start_qt()


def figure_of(*marks, across="Across"):
    return Figure("Title", "Subtitle", Axis(across, (0, 1)), Axis("Up", (0, 1)), marks)


def pixels(image):
    """Red, green and blue, by row and column."""
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


@pytest.mark.parametrize("mark", MARKS, ids=lambda mark: type(mark).__name__)
def test_every_mark_puts_its_colour_on_the_page(mark):
    image = pixels(figure_image(figure_of(mark)))
    assert np.sum(image[..., 1] - image[..., 0] > 15) > 100


def test_an_axis_with_a_place_for_gaps_keeps_enough_ticks():
    line = Line(key="m", x=np.array([3.0, 770]), y=UNIT)
    figure = Figure("Title", "", Axis("Volume", missing=(850, 1050)), Axis("Up"), (line,))
    page = QImage(420, 300, QImage.Format.Format_RGB32)
    with hidden_view() as view, QPainter(page) as painter:
        view.paint_figure(figure, painter, QRectF(page.rect()))
        ((_, ticks),) = view.plot._bottom.tickValues(*view.plot.box.viewRange()[0], 0)
    assert ticks[:4] == [0, 200, 400, 600]


@pytest.mark.parametrize("scale", [1, 1.25, 2])
def test_a_point_sits_on_its_grid_lines_at_any_scaling(scale):
    middle = np.array([0.6])
    figure = figure_of(Points(key="m", x=middle, y=middle, colour=Colour.EVENT, shape="marker"))
    image = QImage(int(500 * scale), int(400 * scale), QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(scale)
    image.fill("white")
    with hidden_view() as view, QPainter(image) as painter:
        view.paint_figure(figure, painter, QRectF(0, 0, 500, 400))
        expected = view.plot.box.mapViewToScene(QPointF(0.6, 0.6)) * scale
    found = pixels(image)
    row, column = np.argwhere((found == QColor(LIGHT.event).getRgb()[:3]).all(axis=2)).mean(axis=0)
    assert (column, row) == pytest.approx((expected.x(), expected.y()), abs=1.5)
    row, column, away = round(row), round(column), round(13 * scale)
    assert found[row - 2 : row + 3, column + away].min() < 250
    assert found[row + away, column - 2 : column + 3].min() < 250


def test_the_report_is_all_vectors_and_text_with_no_identifier(binary_run, pdf_text):
    pdf = io.BytesIO(report_pdf(binary_run.report()))
    pages, text = PdfReader(pdf).pages, pdf_text(pdf)
    assert not any(page.images for page in pages)
    assert all("status = Sick" in " ".join(page.extract_text().split()) for page in pages)
    for expected in [
        "ROC curve",
        "Confusion matrix",
        binary_run.results.overview.tiles[0].value,
        "8 missing values",
    ]:
        assert expected in text
    assert text.count(DISCLAIMER) == 1
    assert "P00" not in text


def test_the_users_text_stays_text(clinic, request_for, pdf_text):
    table = clinic.drop(columns="score").rename(columns={"dose": "V20<b", "status": "<i>&amp;Доза->"})
    run = run_fit(request_for(table, outcome="<i>&amp;Доза->", event="Sick"))
    text = pdf_text(io.BytesIO(report_pdf(run.report())))
    assert text.count("1. V20<b") == 3
    assert "SUPANOVA model of <i>&amp;Доза-> = Sick" in text
    svg = ElementTree.fromstring(svg_bytes(run.results.effects[0]))
    assert "V20<b" in [piece.strip() for piece in svg.itertext()]


def test_a_long_report_loses_no_figure_or_row_and_stays_on_its_pages(pdf_text):
    figures = tuple(figure_of(MARKS[0], across=f"axis-{i}-title") for i in range(30))
    table = Table(("Name", "Value"), tuple((f"row-{i}-name", "long words " * 12) for i in range(150)))
    pdf = io.BytesIO(report_pdf(Report("T", "S", "F", (), (Section("All", (Figures(figures), table)),))))
    text = pdf_text(pdf)
    assert all(f"axis-{i}-title" in text for i in range(30))
    assert all(f"row-{i}-name" in text for i in range(150))
    heights = []
    for page in PdfReader(pdf).pages:
        page.extract_text(visitor_text=lambda text, cm, *_: heights.append(cm[5]) if text.strip() else None)
    assert 20 < min(heights) < max(heights) <= 842


@pytest.mark.parametrize("scale", [1e-9, 1e12])
def test_extreme_units_are_drawn(scale, request_for, pdf_text):
    x = np.random.default_rng(0).normal(size=60)
    run = run_fit(request_for(pd.DataFrame({"x": x * scale, "y": x**2 / scale}), outcome="y"))
    assert "Change in y" in pdf_text(io.BytesIO(pdf_bytes(run.results.effects[0])))


def test_the_missing_stretch_of_an_axis_has_its_word_and_no_numbers(pdf_text):
    point = Points(key="m", x=np.array([140.0]), y=np.array([0.5]), margins=np.array([0.2]))
    figure = Figure("T", "S", Axis("Age", (0, 100), missing=(np.float64(100), 180)), Axis("Up"), (point,))
    words = pdf_text(io.BytesIO(pdf_bytes(figure))).split()
    assert {"100", "missing"} <= set(words)
    assert not {"120", "140", "160"} & set(words)


def test_long_names_keep_the_cover_to_one_page(clinic, request_for):
    name = "Late toxicity of grade two or more at twelve months by the treating physician " * 2 + "overall"
    run = run_fit(request_for(clinic.rename(columns={"status": name}), outcome=name, event="Sick"))
    first = PdfReader(io.BytesIO(report_pdf(run.report()))).pages[0]
    assert DISCLAIMER in " ".join(first.extract_text().split())


@pytest.mark.parametrize("width", [70, 120, 200])
def test_a_shortened_interaction_keeps_its_signs(width):
    text = shortened("Chemotherapy × Sex × Oesophagus mean dose (Gy)", font(11), width)
    assert text.count(" × ") == 2
    assert QFontMetricsF(font(11)).horizontalAdvance(text) <= width + 1


def test_a_note_is_wrapped_whole_and_stays_text(pdf_text):
    note = "V20<b is in several terms. " * 5 + "End."
    assert note in pdf_text(io.BytesIO(pdf_bytes(replace(figure_of(MARKS[0]), note=note))))


def test_marks_with_one_label_share_a_grey_legend_entry():
    bands = [replace(MARKS[2], key=str(k), label="95% band", colour=k) for k in range(3)]
    (entry,) = lay_out(figure_of(*bands), 400)
    assert (entry.text, entry.mark.colour) == ("95% band", Colour.GUIDE)


def test_a_classs_whiskers_have_its_colour():
    bars = Bars(key="m", values=UNIT, margins=UNIT, colour=ClassColour(2))
    assert whisker_colour(bars, LIGHT) == LIGHT.colour(ClassColour(2))
