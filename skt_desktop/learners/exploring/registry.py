"""The ways to explore that are on offer."""

from dataclasses import dataclass
from typing import Annotated

from skt_desktop.core.settings import Choice, joined
from skt_desktop.learners.exploring.base import Explorer
from skt_desktop.learners.exploring.kernel_pca import KernelPca
from skt_desktop.learners.exploring.kmeans import KMeans
from skt_desktop.learners.exploring.pca import Pca
from skt_desktop.learners.exploring.som import Som


@dataclass
class Grouping:
    group: Annotated[
        str,
        Choice(
            "Group",
            "Patients who are alike, or columns that rise and fall together, such as dose metrics or genes.",
            options=("patients", "columns"),
        ),
    ] = "patients"


@dataclass(frozen=True)
class Method:
    """`summary` is a line for the window, and `method` a paragraph for the report.

    One that `groups` may be given the columns instead of the rows, and waits for Run. The others project,
    and follow each change by themselves. `help_topic` is its place in the manual, as for a learner.
    """

    name: str
    label: str
    summary: str
    method: str
    estimator: type[Explorer]
    help_topic: str
    groups: bool = False
    colours_by_group: bool = False

    @property
    def declaration(self) -> type:
        own: type = self.estimator
        return joined(Grouping, own) if self.groups else own


METHODS = {
    method.name: method
    for method in [
        Method(
            "pca",
            "PCA",
            "The directions in which the patients differ most.",
            "Principal component analysis found the directions of greatest variance. Each component’s sign "
            "makes its largest weight positive. A loading is a column’s correlation with a component.",
            Pca,
            help_topic="exploring-methods.md#PCA",
        ),
        Method(
            "kernel-pca",
            "Kernel PCA",
            "Components that can follow curves and rings.",
            "Kernel PCA (Schölkopf, Smola and Müller, 1998) found the eigenvectors of the centred kernel "
            "matrix. A component’s share is of the variance in the kernel’s space, not of the columns’ own.",
            KernelPca,
            help_topic="exploring-methods.md#Kernel PCA",
        ),
        Method(
            "kmeans",
            "k-means",
            "Clusters of similar patients, or of similar columns.",
            "k-means assigned each point to its nearest centre and moved each centre to the middle of its "
            "points, in turn, and the best of the starts was kept. Unless it was set, K was chosen by "
            "reading each partition as Gaussian clouds of one shape, in the leading principal components.",
            KMeans,
            help_topic="exploring-methods.md#k-means",
            groups=True,
            colours_by_group=True,
        ),
        Method(
            "som",
            "Self-organising map",
            "A grid on which similar patients lie side by side.",
            "A self-organising map (Kohonen, 2001) was trained with a Gaussian neighbourhood that shrank "
            "from epoch to epoch. The quantisation error is the mean distance from the best matching node, "
            "and the topographic error the share whose two best nodes do not touch.",
            Som,
            help_topic="exploring-methods.md#Self-organising map",
            groups=True,
        ),
    ]
}
FIRST_METHOD = "pca"
