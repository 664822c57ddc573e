"""Networks of one hidden layer, many at a time: their outputs, and the slopes of their loss.

A sigmoid or tanh unit is s(w'x + b). A radial one is exp(-e^b |x - w|² / inputs), with w its centre.
A network's weights are one flat row, and a stack of networks is (networks, weights).
"""

from dataclasses import dataclass

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.core.distances import row_blocks

ACTIVATIONS = ("tanh", "sigmoid", "radial")
LEAST_EXPONENT = -60


@dataclass(frozen=True)
class Layout:
    activation: str
    inputs: int
    units: int
    outputs: int

    @property
    def size(self) -> int:
        return self.units * (self.inputs + 1 + self.outputs) + self.outputs

    def split(self, weights: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """Views of w (networks, units, inputs), b (networks, units, 1), and the same for the outputs."""
        count, units = len(weights), self.units
        first, second, third = units * self.inputs, units * (self.inputs + 1), self.size - self.outputs
        return (
            weights[:, :first].reshape(count, units, -1),
            weights[:, first:second, None],
            weights[:, second:third].reshape(count, self.outputs, units),
            weights[:, third:, None],
        )

    def forward(self, weights: Floats, X: Floats) -> tuple[Floats, Floats, Floats]:
        """The outputs, the units, and what the units' functions were given. Each ends in an axis of rows."""
        w, b, v, c = self.split(weights)
        z = (w.reshape(-1, self.inputs) @ X.T).reshape(len(weights), self.units, -1)
        if self.activation == "radial":
            z *= 2
            z -= np.sum(w * w, axis=2, keepdims=True)
            z -= np.sum(X * X, axis=1)
            z *= self._sharpness(b)
            hidden = np.exp(z.clip(LEAST_EXPONENT, 0, out=z))
        elif self.activation == "tanh":
            z += b
            hidden = np.tanh(z, out=z)
        else:
            z += b
            # Through tanh, which NumPy computes several times faster than SciPy does the sigmoid.
            hidden = 0.5 + 0.5 * np.tanh(0.5 * z)
        return v @ hidden + c, hidden, z

    def backward(self, weights: Floats, X: Floats, hidden: Floats, z: Floats, errors: Floats) -> Floats:
        """The loss's slope for each weight, given its slope for each output."""
        w, b, v, _ = self.split(weights)
        slopes = np.empty_like(weights)
        dw, db, dv, dc = self.split(slopes)
        dv[:], dc[:] = errors @ hidden.swapaxes(1, 2), errors.sum(axis=2, keepdims=True)
        dz = v.swapaxes(1, 2) * errors if self.outputs == 1 else v.swapaxes(1, 2) @ errors
        if self.activation == "radial":
            dz *= hidden
        else:
            dz *= 1 - hidden * hidden if self.activation == "tanh" else hidden - hidden * hidden
        flat = dz.reshape(-1, len(X))
        dw[:], db[:] = (flat @ X).reshape(w.shape), (flat @ np.ones(len(X), X.dtype)).reshape(b.shape)
        if self.activation == "radial":
            dw[:] = 2 * self._sharpness(b) * (dw - db * w)
            db[:] = np.einsum("nui,nui->nu", dz, z)[..., None]
        return slopes

    def _sharpness(self, b: Floats) -> Floats:
        return np.exp(np.minimum(b, 20)) / self.inputs


@dataclass(frozen=True)
class Model:
    layout: Layout
    weights: Floats

    def scores(self, X: Floats) -> Floats:
        blocks = row_blocks(len(X), self.layout.units)
        return np.vstack([self.layout.forward(self.weights[None], X[rows])[0][0].T for rows in blocks])
