"""Projections from normalized coordinates to the display.

Normalized coordinates run from 0 to 1 between the limits of each axis. A projected point is
(x, y, depth), all in display units, and depth increases away from the viewer.
"""

from dataclasses import dataclass, field
from itertools import product
from math import radians, tan
from typing import Any, Protocol

import numpy as np

from pyoctave.values.types import NDArray

CUBE_CORNERS = np.array(list(product((0.0, 1.0), repeat=3)))
# Octave's automatic camera is 10 half-diagonals from the center of the box, with this view angle.
_DEFAULT_DISTANCE, _DEFAULT_VIEW_ANGLE = 10.0, 10.34
_MIN_DISTANCE, _MAX_ZOOM = 1.05, 100.0


class Projection(Protocol):
    box_aspect: NDArray

    def get_basis(self) -> NDArray:
        """Return the unit vectors right, up and toward the viewer, as rows."""

    def project(self, points: NDArray, viewport: Any) -> NDArray:
        """Return `points` as (x, y, depth). `viewport` is the `Bbox` of the axes."""


def normalize_vectors(vectors: NDArray) -> NDArray:
    """Return `vectors` scaled to unit length along the last axis. Zero vectors stay zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-30)[..., None]


@dataclass
class Camera:
    """The camera of a 3-D axes. Angles are in degrees, `distance` in half-diagonals of the box."""

    azimuth: float
    elevation: float
    box_aspect: NDArray
    is_stretched: bool = True  # the box fills the viewport in both directions
    is_perspective: bool = False
    distance: float = _DEFAULT_DISTANCE
    view_angle: float | None = None
    up: NDArray | None = None
    target: NDArray | None = None
    zoom: float = field(default=1.0, init=False)  # set with the mouse wheel

    def get_basis(self) -> NDArray:
        azimuth, elevation = np.radians([self.azimuth, self.elevation])
        right = np.array([np.cos(azimuth), np.sin(azimuth), 0.0])
        heading = [right[1], -right[0], 0.0]
        toward = np.array(heading) * np.cos(elevation)
        toward[2] = np.sin(elevation)
        if self.up is not None and np.abs(rolled := np.cross(self.up, toward)).max() > 1e-9:
            right = normalize_vectors(rolled)
        return np.array([right, np.cross(toward, right), toward])

    def _to_view(self, points: NDArray, center: Any) -> NDArray:
        scale = 2 * self.box_aspect / np.linalg.norm(self.box_aspect)
        matrix = self.get_basis() * scale * [[1], [1], [-1]]
        # BLAS starts threads for a long product, which costs more than it saves with 3 columns.
        view = np.einsum("ij,jk->ik", matrix, np.ascontiguousarray((points - center).T)).T
        if self.is_perspective:
            distance = max(self.distance, _MIN_DISTANCE)
            # Scaling depth too keeps it linear across the projection of a plane.
            view *= (distance / np.maximum(distance + view[..., 2], 0.01))[..., None]
        return view

    def project(self, points: NDArray, viewport: Any) -> NDArray:
        corners = self._to_view(CUBE_CORNERS, 0.5)[:, :2]
        scales = viewport.size / np.maximum(np.ptp(corners, axis=0), 1e-6)
        if not self.is_stretched:
            scales[:] = scales.min()
        scales *= self.zoom
        if self.view_angle:
            default = _DEFAULT_DISTANCE * tan(radians(_DEFAULT_VIEW_ANGLE / 2))
            field_height = max(self.distance * tan(radians(self.view_angle / 2)), 1e-9)
            scales *= min(default / field_height, _MAX_ZOOM)
        origin = viewport.get_points().mean(axis=0)
        if self.target is None:
            origin -= scales * (corners.min(axis=0) + corners.max(axis=0)) / 2
        view = self._to_view(points.reshape(-1, 3), 0.5 if self.target is None else self.target)
        return (view * [*scales, scales.min()] + [*origin, 0.0]).reshape(points.shape)


class TopView:
    """The projection of a 2-D axes. `corners` are normalized (0, 0) and (1, 1) in data units."""

    def __init__(self, ax: Any, corners: NDArray, box_aspect: NDArray) -> None:
        self._ax, self._corners, self.box_aspect = ax, corners, box_aspect

    def get_basis(self) -> NDArray:
        return np.eye(3)

    def project(self, points: NDArray, viewport: Any) -> NDArray:
        origin, corner = self._ax.transData.transform(self._corners)
        return points * [*(corner - origin), -viewport.height] + [*origin, 0.0]
