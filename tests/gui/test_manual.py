import re

from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextDocument

from skt_desktop.core.resources import MANUAL
from skt_desktop.gui.manual import MARGIN, PAGES, PICTURE, PICTURE_SCALE
from skt_desktop.learners.exploring.registry import METHODS
from skt_desktop.learners.registry import LEARNERS


def heading_in_view(manual):
    """The heading that the cursor was put on, if it can be seen."""
    assert manual.page.viewport().rect().contains(QPoint(MARGIN, manual.page.cursorRect().center().y()))
    return manual.page.textCursor().block().text()


def test_the_manual_opens_offline_and_every_link_leads_somewhere(user):
    user.click("manual")
    manual = user.window.manual
    assert "Choose the outcome" in manual.page.toPlainText()
    assert set(PAGES) == {page.name for page in MANUAL.glob("*.md")} - {"architecture.md", "building.md"}
    text = "".join((MANUAL / page).read_text("utf-8") for page in PAGES)
    links = set(re.findall(r"(?<!!)\[[^]]+\]\((.+?)\)", text))
    for link in links:
        manual.page.anchorClicked.emit(QUrl(link))
        assert manual.page.toPlainText().startswith(PAGES[link])


def test_pictures_fit_the_page_pixel_for_pixel_and_are_never_enlarged(user):
    manual = user.window.manual
    page, document = manual.page, manual.page.document()
    manual.bring_up("first-analysis.md")
    names = re.findall(r"!\[.+?\]\((.+?)\)", (MANUAL / "first-analysis.md").read_text("utf-8"))
    for width in (640, 1300):
        manual.resize(width, 600)
        user.qtbot.waitUntil(lambda width=width: manual.width() == width == page.geometry().right() + 1)
        blocks = [block for block in page.blocks() if block.text() == PICTURE]
        for name, block in zip(names, blocks, strict=True):
            cursor = QTextCursor(block)
            cursor.movePosition(QTextCursor.EndOfBlock)
            shown = cursor.charFormat().toImageFormat()
            natural = QImage(MANUAL / name).width() // PICTURE_SCALE
            assert shown.width() == min(natural, page.viewport().width() - 2 * MARGIN) > 300
            drawn = document.resource(QTextDocument.ImageResource, QUrl(name))
            assert drawn.width() == shown.width() * page.devicePixelRatio()
            height = document.documentLayout().blockBoundingRect(block).height()
            assert shown.height() <= height < shown.height() + 10
        assert page.horizontalScrollBar().maximum() == 0


def test_f1_opens_the_place_of_the_method_in_use(ready):
    manual, action = ready.window.manual, ready.window.commands.actions["manual"]
    assert action.shortcut().toString() == "F1"
    for method in [*LEARNERS.values(), *METHODS.values()]:
        if method in LEARNERS.values():
            ready.controller.choose_learner(method.name)
        else:
            ready.controller.explorer.choose(method.name)
        action.trigger()
        page, _, heading = method.help_topic.partition("#")
        assert manual.page.toPlainText().startswith(PAGES[page])
        assert heading_in_view(manual) == (heading or PAGES[page])
    ready.controller.choose_learner("svm")
    action.trigger()
    assert heading_in_view(manual) == "SVM"


def test_a_search_keeps_the_pages_that_have_the_words_and_steps_through_them(user):
    user.click("manual")
    manual = user.window.manual

    def listed():
        return [title for row, title in enumerate(PAGES.values()) if not manual.contents.isRowHidden(row)]

    user.qtbot.keyClicks(manual.search, "NOMOGRAM")
    assert "Predicting" in listed()
    assert "Tables" not in listed()
    manual.contents.setCurrentRow(list(PAGES).index("predicting.md"))
    first = manual.page.textCursor()
    assert first.selectedText().lower() == "nomogram"
    user.qtbot.keyClick(manual.search, Qt.Key_Return)
    assert manual.page.textCursor().position() > first.position()
    user.qtbot.keyClicks(manual.search, "zzz")
    assert listed() == []
    manual.bring_up("tables.md")
    assert listed() == list(PAGES.values())
