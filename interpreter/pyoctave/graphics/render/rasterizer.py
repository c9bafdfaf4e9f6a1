"""A depth-buffer rasterizer for triangles and their edges, vectorized with NumPy.

Coordinates are (x, y, depth) in samples, and the sample (row, column) is at (column, row).
A fragment is the part of a primitive at one sample. Colors are RGBA from 0 to 1.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pyoctave.graphics.render.tessellation import expand_ranges
from pyoctave.values.types import NDArray

# The image is processed in bands of about this many fragments, which bounds memory use.
_FRAGMENTS_PER_BAND = 300_000
_MIN_TRANSMITTANCE = 1e-4


class TriangleBatch(NamedTuple):
    """`shade` maps rows of `attributes` to colors: once per triangle if `is_flat`."""

    positions: NDArray  # triangle, vertex, coordinate
    attributes: NDArray  # triangle, vertex, column
    shade: Callable[[NDArray], NDArray]
    is_flat: bool


class EdgeBatch(NamedTuple):
    positions: NDArray  # edge, end, coordinate
    colors: NDArray  # edge, end, channel
    width: float
    dashes: Sequence[float]  # alternate on and off lengths; empty for a solid line


class Layer(NamedTuple):
    triangles: list[TriangleBatch]
    edges: list[EdgeBatch]


class Fragments(NamedTuple):
    samples: NDArray  # flat indices into the band
    depths: NDArray
    colors: NDArray


class Band(NamedTuple):
    start: int
    stop: int
    width: int

    @property
    def size(self) -> int:
        return (self.stop - self.start) * self.width


class Rendering(NamedTuple):
    """The image of a layer in pixels, and the depth behind which it covers a line, in samples."""

    image: NDArray
    depths: NDArray


class _Triangles:
    """The triangles of a layer, set up for scan conversion."""

    def __init__(self, batches: list[TriangleBatch]) -> None:
        self.batches = batches
        counts = [len(batch.positions) for batch in batches]
        self.offsets = np.cumsum([0, *counts])
        self.batch_indices = np.repeat(np.arange(len(batches)), counts)
        self.has_smooth_batch = not all(batch.is_flat for batch in batches)
        positions = np.concatenate([np.empty((0, 3, 3)), *(batch.positions for batch in batches)])
        x, y, depth = np.ascontiguousarray(positions.T)
        # Of coplanar faces, the later object is in front.
        depth = depth - 1e-3 * self.batch_indices / max(1, len(batches) / 100)
        self.origin = x[0], y[0], depth[0]
        dx, dy, rise = x[1:] - x[0], y[1:] - y[0], depth[1:] - depth[0]
        determinant = dx[0] * dy[1] - dx[1] * dy[0]
        self.areas = np.abs(determinant) / 2
        inverse = np.divide(1, determinant, np.zeros_like(x[0]), where=self.areas > 1e-9)
        # The gradients of the barycentric weights of the second and third vertices.
        self.weight_x = np.array([dy[1], -dy[0]]) * inverse
        self.weight_y = np.array([-dx[1], dx[0]]) * inverse
        self.depth_x, self.depth_y = (self.weight_x * rise).sum(0), (self.weight_y * rise).sum(0)
        self.near, self.far = depth.min(axis=0), depth.max(axis=0)
        self.slopes = np.hypot(self.depth_x, self.depth_y)
        order = np.argsort(y, axis=0)
        self.x, self.y = np.take_along_axis(x, order, 0), np.take_along_axis(y, order, 0)
        self.heights = self.y[2] - self.y[0]
        self.first_rows, self.stop_rows = np.ceil(self.y[::2]).astype(int)
        self.flat_colors = np.zeros((len(positions), 4), np.float32)
        for batch, start, stop in zip(batches, self.offsets, self.offsets[1:]):
            if batch.is_flat:
                self.flat_colors[start:stop] = batch.shade(batch.attributes[:, 0])

    def get_depth_offsets(self, indices: NDArray, distance: NDArray | float) -> NDArray:
        """How much nearer a face can be than its own edge, `distance` samples from that edge."""
        extents = self.far[indices] - self.near[indices]
        return np.minimum(self.slopes[indices] * distance, extents + distance) + 0.5

    def scan(self, band: Band, keeps_slivers: bool) -> tuple[NDArray, NDArray, NDArray]:
        """Return the sample, the depth and the triangle index of each fragment in `band`."""
        selected = np.flatnonzero((self.first_rows < band.stop) & (self.stop_rows > band.start))
        first = np.maximum(self.first_rows[selected], band.start)
        owners, rows = expand_ranges(np.minimum(self.stop_rows[selected], band.stop) - first)
        rows += first[owners]
        indices = selected[owners]
        (x0, x1, x2), (y0, y1, y2) = self.x.take(indices, 1), self.y.take(indices, 1)
        # Both triangles of a shared edge evaluate the same expression, so there are no cracks.
        long_x = x0 + (x2 - x0) * ((rows - y0) / (y2 - y0))
        is_lower = rows < y1
        xa, ya = np.where(is_lower, x0, x1), np.where(is_lower, y0, y1)
        xb, yb = np.where(is_lower, x1, x2), np.where(is_lower, y1, y2)
        short_x = xa + (xb - xa) * ((rows - ya) / (yb - ya))
        left, right = np.ceil(np.minimum(long_x, short_x)), np.ceil(np.maximum(long_x, short_x))
        if keeps_slivers:
            # A narrow peak would fall between the samples, so each of its rows gets one.
            is_missed = (left == right) & (y2 - y0 > 2) & (self.areas[indices] < 2 * (y2 - y0))
            left = np.where(is_missed, np.rint(long_x), left)
            right = np.where(is_missed, left + 1, right)
        left, right = (np.clip(end, 0, band.width).astype(int) for end in (left, right))
        x, y, depths = (part[indices] for part in self.origin)
        steps = self.depth_x[indices]
        depths += steps * (left - x) + self.depth_y[indices] * (rows - y)
        depths = np.clip(depths, self.near[indices], self.far[indices])
        spans, columns = expand_ranges(right - left)
        samples = ((rows - band.start) * band.width + left)[spans] + columns
        return samples, depths[spans] + steps[spans] * columns, indices[spans]

    def shade(self, band: Band, samples: NDArray, indices: NDArray) -> NDArray:
        colors = self.flat_colors.take(indices, 0)
        if not self.has_smooth_batch:
            return colors
        batch_indices = self.batch_indices[indices]
        order = np.argsort(batch_indices, kind="stable")
        for members in np.split(order, np.flatnonzero(np.diff(batch_indices[order])) + 1):
            if not members.size:
                continue
            first = members[0]
            number = int(batch_indices[first])
            if self.batches[number].is_flat:
                continue
            batch, triangle_indices = self.batches[number], indices[members]
            rows, columns = np.divmod(samples[members], band.width)
            weights = self.weight_x.take(triangle_indices, 1) * (
                columns - self.origin[0][triangle_indices]
            )
            weights += self.weight_y.take(triangle_indices, 1) * (
                rows + band.start - self.origin[1][triangle_indices]
            )
            second, third = np.clip(weights, 0, 1)
            third = np.minimum(third, 1 - second)
            weights = np.column_stack([1 - second - third, second, third]).astype(np.float32)
            vertices = batch.attributes.take(triangle_indices - self.offsets[number], 0)
            colors[members] = batch.shade(np.einsum("fv,fvc->fc", weights, vertices))
        return colors


class _Edges:
    """The edges of a layer. Each is stepped along its major axis, with antialiased coverage."""

    def __init__(self, batches: list[EdgeBatch]) -> None:
        self.positions = np.concatenate(
            [np.empty((0, 2, 3)), *(part.positions for part in batches)]
        )
        self.colors = np.concatenate([np.empty((0, 2, 4)), *(part.colors for part in batches)])
        self.colors = self.colors.astype(np.float32)
        counts = [len(batch.positions) for batch in batches]
        self.widths = np.repeat([batch.width for batch in batches], counts).astype(float)
        patterns = {tuple(batch.dashes): None for batch in batches}
        self.patterns = list(patterns)
        self.pattern_indices = np.repeat(
            [self.patterns.index(tuple(part.dashes)) for part in batches], counts
        )
        starts, ends = self.positions[:, 0], self.positions[:, 1]
        self.deltas = ends - starts
        self.lengths = np.hypot(self.deltas[:, 0], self.deltas[:, 1])
        start_y, end_y = self.positions[:, :, 1].T
        self.bottoms = np.minimum(start_y, end_y) - self.widths - 1
        self.tops = np.maximum(start_y, end_y) + self.widths + 1

    def _is_in_dash(self, indices: NDArray, fractions: NDArray) -> NDArray:
        is_drawn = np.ones(len(indices), bool)
        for number, pattern in enumerate(self.patterns):
            if pattern:
                members = self.pattern_indices[indices] == number
                distances = fractions[members] * self.lengths[indices[members]] % sum(pattern)
                is_drawn[members] = np.searchsorted(np.cumsum(pattern), distances) % 2 == 0
        return is_drawn

    def scan(self, band: Band, major: int, is_visible: Callable[..., NDArray]) -> Fragments:
        """Return the visible fragments of the edges whose longest coordinate is `major`."""
        is_steep = np.abs(self.deltas[:, 1]) > np.abs(self.deltas[:, 0])
        is_in_band = (self.bottoms < band.stop) & (self.tops > band.start) & (self.lengths > 1e-6)
        selected = np.flatnonzero(is_in_band & (is_steep == major))
        starts, deltas = self.positions[selected, 0].T, self.deltas[selected].T
        bounds = (0, band.width), (band.start, band.stop)
        half_widths = self.widths[selected] / 2 * self.lengths[selected] / np.abs(deltas[major])
        # Restrict each edge to the rows of the band. Square caps close the corners of thick edges.
        padding = (half_widths + 1) * [[-1], [1]]
        with np.errstate(all="ignore"):
            padded_rows = np.array(bounds[1])[:, None] + padding
            limits = (padded_rows - starts[1]) / deltas[1]
        ends = np.sort(starts[major] + deltas[major] * np.clip(np.nan_to_num(limits), 0, 1), axis=0)
        ends += np.maximum(self.widths[selected] / 2 - 1, 0) * [[-1], [1]]
        first, stop = np.clip(np.ceil(ends), *bounds[major]).astype(int)
        owners, steps = expand_ranges(stop - first)
        steps += first[owners]
        fractions = (steps - starts[major][owners]) / deltas[major][owners]
        centers = starts[1 - major][owners] + fractions * deltas[1 - major][owners]
        low, high = centers - half_widths[owners], centers + half_widths[owners]
        fractions = np.clip(fractions, 0, 1)
        depths = starts[2][owners] + fractions * deltas[2][owners]
        indices = selected[owners]
        first, stop = np.clip([np.rint(low), np.rint(high) + 1], *bounds[1 - major]).astype(int)
        owners, across = expand_ranges((stop - first) * self._is_in_dash(indices, fractions))
        across += first[owners]
        columns, rows = (across, steps[owners]) if major else (steps[owners], across)
        samples = (rows - band.start) * band.width + columns
        kept = is_visible(samples, depths[owners], np.abs(across - centers[owners]) + 0.5)
        owners, across = owners[kept], across[kept]
        start_colors, end_colors = self.colors.take(indices[owners], 0).swapaxes(0, 1)
        colors = start_colors + (end_colors - start_colors) * fractions[owners, None].astype("f4")
        colors[:, 3] *= np.minimum(high[owners], across + 0.5) - np.maximum(
            low[owners], across - 0.5
        )
        return Fragments(samples[kept], depths[owners], colors)


def _blend_fragments(image: NDArray, parts: list[Fragments]) -> None:
    """Blend fragments in depth order over `image`, which has premultiplied alpha."""
    samples, depths, colors = map(np.concatenate, zip(*parts))
    if not samples.size:
        return
    ranks = (depths - depths.min()) * (2**31 / max(np.ptp(depths), 1))
    order = np.argsort((samples << 32) + ranks.astype(np.int64))
    samples, colors = samples[order], colors.take(order, 0)
    starts = np.flatnonzero(np.r_[True, samples[1:] != samples[:-1]])
    # The transmittance in front of each fragment is a cumulative product within its sample.
    logarithms = np.log(np.maximum(1 - colors[:, 3], _MIN_TRANSMITTANCE), dtype=float)
    sums = np.cumsum(logarithms) - logarithms
    sums -= np.repeat(sums[starts], np.diff(np.r_[starts, len(samples)]))
    weights = (colors[:, 3] * np.exp(sums)).astype(np.float32)
    colors[:, 3] = 1
    blended, covered = np.add.reduceat(colors * weights[:, None], starts), samples[starts]
    image[covered] = blended + image.take(covered, 0) * (1 - blended[:, 3:])


def _resolve_pixels(image: NDArray, width: int, factor: int) -> NDArray:
    """Average premultiplied samples into 8-bit pixels with straight alpha."""
    grid = image.reshape(-1, width, 4)
    rows = reduce(np.add, (grid[offset::factor] for offset in range(factor)))
    pixels = reduce(np.add, (rows[:, offset::factor] for offset in range(factor)))
    alpha = pixels[..., 3] * (255 / factor**2)
    pixels = pixels * (255 / np.maximum(pixels[..., 3:], 1e-6))
    pixels[..., 3] = alpha
    return np.clip(pixels + 0.5, 0, 255).astype(np.uint8)


class Rasterizer:
    """Renders two layers at `shape` pixels, with `factor` by `factor` samples per pixel."""

    def __init__(
        self, opaque: Layer, translucent: Layer, shape: tuple[int, int], factor: int
    ) -> None:
        self._factor, self._height, self._width = factor, shape[0] * factor, shape[1] * factor
        self._layers = [
            (_Triangles(layer.triangles), _Edges(layer.edges)) for layer in (opaque, translucent)
        ]
        self._renderings = [
            Rendering(
                np.zeros((*shape, 4), np.uint8),
                np.full((self._height, self._width), np.inf, np.float32),
            )
            if any(layer)
            else None
            for layer in (opaque, translucent)
        ]

    def _split_into_bands(self) -> list[Band]:
        sample_count = self._height * self._width
        fragment_count = float(sample_count)
        for triangles, edges in self._layers:
            fragment_count += np.minimum(
                triangles.areas + 4 * triangles.heights, sample_count
            ).sum()
            fragment_count += np.minimum(edges.lengths * (edges.widths + 2), sample_count).sum()
        pixel_rows = self._height // self._factor
        step = max(1, int(pixel_rows * _FRAGMENTS_PER_BAND / fragment_count)) * self._factor
        rows = [*range(0, self._height, step), self._height]
        return [Band(start, stop, self._width) for start, stop in pairwise(rows)]

    def _store(self, rendering: Rendering, band: Band, image: NDArray, depths: NDArray) -> None:
        rows = slice(band.start // self._factor, band.stop // self._factor)
        rendering.image[rows] = _resolve_pixels(image, band.width, self._factor)
        rendering.depths[band.start : band.stop] = depths.reshape(-1, band.width)

    def _render_band(self, band: Band) -> None:
        (opaque, opaque_edges), (translucent, translucent_edges) = self._layers
        samples, depths, indices = opaque.scan(band, keeps_slivers=True)
        depth_buffer, index_buffer = np.full(band.size, np.inf), np.full(band.size, -1)
        np.minimum.at(depth_buffer, samples, depths)
        is_nearest = depths == depth_buffer[samples]
        index_buffer[samples[is_nearest]] = indices[is_nearest]

        def is_edge_visible(samples: NDArray, depths: NDArray, distances: NDArray) -> NDArray:
            limits = depth_buffer[samples]
            if opaque.batches:
                limits += opaque.get_depth_offsets(index_buffer[samples], distances)
            return depths <= limits

        if rendering := self._renderings[0]:
            covered = np.flatnonzero(index_buffer >= 0)
            image, limits = np.zeros((band.size, 4), np.float32), depth_buffer.copy()
            image[covered] = opaque.shade(band, covered, index_buffer[covered])
            limits[covered] += opaque.get_depth_offsets(index_buffer[covered], 1.0)
            _blend_fragments(
                image, [opaque_edges.scan(band, axis, is_edge_visible) for axis in (0, 1)]
            )
            self._store(rendering, band, image, limits)
        if rendering := self._renderings[1]:
            samples, depths, indices = translucent.scan(band, keeps_slivers=False)
            kept = depths <= depth_buffer[samples] + 0.01
            samples, indices = samples[kept], indices[kept]
            depths = depths[kept] + translucent.get_depth_offsets(indices, 1.0)
            image, limits = np.zeros((band.size, 4), np.float32), np.full(band.size, np.inf)
            np.minimum.at(limits, samples, depths)
            parts = [translucent_edges.scan(band, axis, is_edge_visible) for axis in (0, 1)]
            faces = Fragments(samples, depths, translucent.shade(band, samples, indices))
            _blend_fragments(image, [faces, *parts])
            self._store(rendering, band, image, limits)

    def render(self) -> list[Rendering | None]:
        """Return the opaque layer and the translucent layer, each None if it is empty."""
        for band in self._split_into_bands():
            self._render_band(band)
        return self._renderings
