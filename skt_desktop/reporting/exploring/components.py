"""The views of PCA and kernel PCA."""

from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Bars
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.text import percent
from skt_desktop.learners.exploring.kernel_pca import MOST_EXACT_ROWS, KernelPca
from skt_desktop.reporting.exploring.contours import contour_sections
from skt_desktop.reporting.exploring.explored import Explored, View, Viewing
from skt_desktop.reporting.exploring.loadings import loadings_section
from skt_desktop.reporting.exploring.parting import discriminant_sections, parting_text
from skt_desktop.reporting.exploring.plane import plane_figure
from skt_desktop.reporting.exploring.tints import column_tint

MOST_BARS = 12


def components_view(explored: Explored, viewing: Viewing, monitor: Monitor) -> View:
    scene, components, model = explored.scene, explored.components, explored.model
    pair, tint = (viewing.across, viewing.up), column_tint(scene, viewing.colour)
    projection = plane_figure(f"{explored.method.label} projection", scene, components, pair, tint)
    shown = [k for k in dict.fromkeys(pair) if k < len(model.outputs_)] or [0]
    holds = f"{' and '.join(components.names[k] for k in shown)} hold{'s' * (len(shown) == 1)}"
    share = percent(components.shares[shown].sum().round(9))
    if isinstance(model, KernelPca):
        sentences = [
            f"{holds} {share} of the variance in the kernel’s space, at a width of {model.width_:g}."
        ]
        sentences += [
            f"Past {MOST_EXACT_ROWS:,} rows this is Nyström’s approximation, through "
            f"{len(model.landmarks_)} of them."
        ] * (not model.is_exact_)
        own = contour_sections(explored, shown, tint, monitor)
    else:
        sentences = [f"{holds} {share} of the variance of {scene.size}."]
        sentences += ["A randomised SVD was used, so the later components are approximate."] * (
            not model.is_exact_
        )
        own = [loadings_section(explored, pair)]
    text = " ".join(filter(None, [*sentences, parting_text(explored, shown, monitor)]))
    return View(text, (projection, _variance_figure(explored)), (*own, *discriminant_sections(explored)))


def _variance_figure(explored: Explored) -> Figure:
    shares = explored.model.explained_variance_ratio_[:MOST_BARS]
    totals = shares.cumsum().round(9)
    texts = tuple(f"{share:.1%} ({percent(total)})" for share, total in zip(shares, totals, strict=True))
    return Figure(
        "Variance explained",
        explored.scene.subtitle("Running total in brackets"),
        Axis("Share of the variance (%)", covers=(0, 125 * shares[0])),
        Axis("", categories=explored.components.names[: len(shares)]),
        (Bars(key="share", values=100 * shares, texts=texts),),
    )
