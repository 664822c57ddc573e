"""The About box."""

from PySide6.QtWidgets import QMessageBox, QWidget

from skt_desktop import __version__
from skt_desktop.core.text import DISCLAIMER


def show_about(parent: QWidget) -> None:
    QMessageBox.about(
        parent,
        "About SKT",
        f"<h3>SKT {__version__}</h3><p>Validated outcome models that a person can read.</p>"
        f"<p>{DISCLAIMER} It makes no use of the network.</p>"
        "<p>MIT licence. It uses Qt (LGPL 3), the Inter typeface (SIL Open Font License) and other free "
        "software, whose licences are in the <i>licences</i> folder of an installed SKT.</p>",
    )
