"""The artist that draws faces, lines and markers with hidden parts removed.

Faces and their edges are rasterized. Lines and markers are tested against the depth buffer and
then drawn by matplotlib, so they remain vectors in PDF, SVG and EPS files.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.transforms import Bbox, IdentityTransform, TransformedPath

from pyoctave.graphics.render import tessellation
from pyoctave.graphics.render.camera import Projection
from pyoctave.graphics.render.rasterizer import EdgeBatch, Layer, Rasterizer, TriangleBatch
from pyoctave.values.types import NDArray

Shader = Callable[[Projection, NDArray], NDArray]

# How far beyond the limits geometry is kept, with the `clipping` property on and off.
_CLIP_MARGINS = {True: 1e-6, False: 3.0}
_DASHES = {"--": (4.0, 2.0), ":": (1.0, 1.7), "-.": (6.0, 1.6, 1.0, 1.6)}  # in line widths
_MAX_SUPERSAMPLED_PIXELS = 4_000_000
_MAX_LINE_SAMPLES = 2_000_000
_HIDDEN, _BEHIND_TRANSLUCENT, _IN_FRONT = range(3)


class _Faces(NamedTuple):
    triangles: NDArray
    shader: Shader
    is_flat: bool
    is_translucent: bool


class _Edges(NamedTuple):
    segments: NDArray
    shader: Shader
    width: float
    line_style: str
    is_translucent: bool


class _DepthTest:
    """Classifies display points against the depth buffers of the opaque and translucent layers."""

    def __init__(self, buffers: list[NDArray | None], origin: NDArray, scale: float) -> None:
        self.buffers, self.origin, self.scale = buffers, origin, scale

    def to_samples(self, points: NDArray) -> NDArray:
        samples = points * self.scale
        samples -= [*self.origin * self.scale + 0.5, 0]
        return samples

    def classify_points(self, points: NDArray, radius: Any) -> NDArray:
        """A line or marker is a solid of `radius`, so one that lies on a face is in front."""
        x, y, depths = self.to_samples(points).T
        depths, classes = depths - radius * self.scale, np.full(len(points), _IN_FRONT)
        columns, rows = np.rint(x).astype(int), np.rint(y).astype(int)
        for buffer, result in zip(self.buffers[::-1], (_BEHIND_TRANSLUCENT, _HIDDEN)):
            if buffer is not None:
                height, width = buffer.shape
                is_inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
                limits = buffer.take(rows * width + columns, mode="clip")
                classes[is_inside & (depths > limits)] = result
        return classes

    def classify_segments(self, segments: NDArray, radius: float) -> tuple[NDArray, NDArray]:
        """Return the parts of (segment, end, column) that have one class, and those classes."""
        if all(buffer is None for buffer in self.buffers) or not len(segments):
            return segments, np.full(len(segments), _IN_FRONT)
        starts, ends = segments.swapaxes(0, 1)
        lengths = np.hypot(*(ends - starts)[:, :2].T) * self.scale
        counts = (lengths / max(1, lengths.sum() / _MAX_LINE_SAMPLES)).astype(int) + 1
        owners, steps = tessellation.expand_ranges(counts)
        centers = tessellation.interpolate(
            starts[owners], ends[owners], (steps + 0.5) / counts[owners]
        )
        classes = self.classify_points(centers[:, :3], radius)
        first = np.flatnonzero((steps == 0) | (classes != np.roll(classes, 1)))
        stops = np.r_[first[1:], len(steps)]
        stop_steps = steps[stops - 1] + 1
        owners = owners[first]
        fractions = (np.column_stack([steps[first], stop_steps]) / counts[owners, None])[..., None]
        parts = starts[owners, None] * (1 - fractions) + ends[owners, None] * fractions
        return parts, classes[first]


def _create_mask_path(mask: NDArray) -> Path:
    """Return a path with a rectangle for each horizontal run of `mask`, in pixels."""
    rows, columns = np.nonzero(np.diff(mask, prepend=False, append=False))
    x = columns.reshape(-1, 2)[:, [0, 1, 1, 0]]
    return Path.make_compound_path_from_polys(np.dstack([x, rows[::2, None] + [0, 0, 1, 1]]))


def _flatten_images(images: list[NDArray]) -> NDArray:
    """Composite over white, for PostScript, which has no transparency."""
    result = np.full(images[0].shape, 255.0)
    for image in images:
        result += (image - result) * (image[..., 3:] / 255)
    alphas = [image[..., 3] for image in images]
    result[..., 3] = 255 * np.any(alphas, axis=0)
    return result.round().astype(np.uint8)


class Scene(Artist):
    """Geometry in normalized coordinates. It is projected again on every draw."""

    def __init__(self, projection: Projection, is_antialiased: bool, is_3d: bool) -> None:
        super().__init__()
        self.projection, self.is_antialiased, self.is_3d = projection, is_antialiased, is_3d
        self.is_clipping = True  # applies to the geometry that is added next
        self._faces: list[_Faces] = []
        self._edges: list[_Edges] = []
        self._overlays: list[Callable[[Any, _DepthTest, int], None]] = []

    @property
    def _margin(self) -> float:
        return _CLIP_MARGINS[self.is_clipping]

    def add_faces(
        self, triangles: NDArray, shader: Shader, is_flat: bool, is_translucent: bool
    ) -> None:
        triangles = tessellation.clip_triangles(triangles, self._margin)
        if len(triangles):
            self._faces.append(_Faces(triangles, shader, is_flat, is_translucent))

    def add_edges(
        self, segments: NDArray, shader: Shader, width: float, line_style: str, is_translucent: bool
    ) -> None:
        """`is_translucent` is whether the faces that the edges belong to are."""
        segments = tessellation.clip_segments(segments, self._margin)
        if len(segments):
            self._edges.append(_Edges(segments, shader, width, line_style, is_translucent))

    def _is_inside(self, points: NDArray) -> NDArray:
        return (np.abs(points - 0.5) <= 0.5 + self._margin).all(axis=1)

    def add_line(
        self, points: NDArray, style: dict[str, Any], colors: NDArray | None = None
    ) -> None:
        """Add a polyline with NaN breaks and `Line2D` keywords. `colors` has RGBA per point."""
        if style.get("linestyle") != "none" and len(points) > 1:
            rows = points if colors is None else np.hstack([points, colors])
            ends = [rows[:-1], rows[1:]]
            segments = tessellation.clip_segments(np.stack(ends, 1), self._margin)
            self._overlays.append(partial(self._draw_line, segments, style | {"marker": "None"}))
        if style.get("marker", "None") != "None":
            markers = Line2D([], [], **style)
            markers.set_linestyle("none")
            self._overlays.append(
                partial(self._draw_markers, points[self._is_inside(points)], markers)
            )

    def add_scatter(self, points: NDArray, collection: PathCollection) -> None:
        """`collection` has one size and one color, or one for each point."""
        parts = collection.get_sizes(), collection.get_facecolor(), collection.get_edgecolor()
        self._overlays.append(
            partial(self._draw_scatter, points, self._is_inside(points), collection, parts)
        )

    def _project(self, rows: NDArray) -> NDArray:
        return self.projection.project(rows[..., :3], self.axes.bbox)  # type: ignore[union-attr]

    def _get_clip_box(self) -> Any:
        return self.figure.bbox if self.is_3d else self.axes.bbox  # type: ignore[union-attr]

    def _draw_artist(self, artist: Artist, renderer: Any) -> None:
        artist.set_figure(self.figure)
        artist.set_clip_box(self._get_clip_box())
        artist.draw(renderer)

    def _draw_line(
        self, segments: NDArray, style: dict[str, Any], renderer: Any, test: _DepthTest, layer: int
    ) -> None:
        attributes = segments[..., 3:]
        projected = np.concatenate([self._project(segments), attributes], axis=2)
        parts, classes = test.classify_segments(
            projected, renderer.points_to_pixels(1 + style["linewidth"])
        )
        rows = tessellation.join_segments(parts[classes == layer])
        if rows.size and rows.shape[1] == 3:
            self._draw_artist(Line2D(*rows.T[:2], **style), renderer)
        elif rows.size:
            pieces = np.split(rows, np.flatnonzero(np.isnan(rows[:, 0]))[:-1] + 1)
            collection = LineCollection(
                [piece[:-1, :2] for piece in pieces],
                colors=[np.clip(piece[0, 3:], 0, 1) for piece in pieces],
                linewidths=style["linewidth"],
                linestyles=style["linestyle"],
            )
            self._draw_artist(collection, renderer)

    def _draw_markers(
        self, points: NDArray, markers: Line2D, renderer: Any, test: _DepthTest, layer: int
    ) -> None:
        projected = self._project(points)
        radius = renderer.points_to_pixels(markers.get_markersize() / 2)
        markers.set_data(*projected[test.classify_points(projected, radius) == layer].T[:2])
        self._draw_artist(markers, renderer)

    def _draw_scatter(
        self,
        points: NDArray,
        is_inside: NDArray,
        collection: Any,
        parts: Any,
        renderer: Any,
        test: _DepthTest,
        layer: int,
    ) -> None:
        projected = self._project(np.where(is_inside[:, None], points, 0))
        radii = renderer.points_to_pixels(np.sqrt(parts[0]) / 2)
        indices = np.flatnonzero(is_inside & (test.classify_points(projected, radii) == layer))
        indices = indices[np.argsort(-projected[indices, 2], kind="stable")]
        sizes, faces, edges = (part[indices] if len(part) > 1 else part for part in parts)
        collection.set(
            offsets=projected[indices, :2], sizes=sizes, facecolor=faces, edgecolor=edges
        )
        if indices.size:
            self._draw_artist(collection, renderer)

    def _rasterize(self, renderer: Any) -> tuple[list[NDArray | None], _DepthTest]:
        """Return the image of each layer, and the depth test against them."""
        primitives = [part.triangles for part in self._faces] + [
            part.segments for part in self._edges
        ]
        bounds = None
        if primitives:
            vertices = self._project(
                np.concatenate([part[..., :3].reshape(-1, 3) for part in primitives])
            )
            x, y, _ = vertices.T
            padding = renderer.points_to_pixels(
                max((part.width for part in self._edges), default=0) + 1
            )
            extent = Bbox([[x.min(), y.min()], [x.max(), y.max()]]).padded(padding)
            bounds = Bbox.intersection(extent, self._get_clip_box())
        if bounds is None:
            return [None, None], _DepthTest([None, None], np.zeros(2), 1.0)
        magnification, origin = renderer.get_image_magnification(), np.floor(bounds.min)
        width, height = ((bounds.max - origin) * magnification).astype(int) + 1
        factor = 2 if self.is_antialiased and width * height <= _MAX_SUPERSAMPLED_PIXELS else 1
        test = _DepthTest([], origin, magnification * factor)
        samples_per_point = renderer.points_to_pixels(test.scale)
        counts = np.cumsum([part.shape[0] * part.shape[1] for part in primitives])
        projected = np.split(test.to_samples(vertices), counts[:-1])
        faces, edges = projected[: len(self._faces)], projected[len(self._faces) :]
        layers = Layer([], []), Layer([], [])
        for (triangles, shader, is_flat, is_translucent), positions in zip(self._faces, faces):
            attributes = triangles if is_flat else triangles.astype(np.float32)
            layers[is_translucent].triangles.append(
                TriangleBatch(
                    positions.reshape(-1, 3, 3),
                    attributes,
                    partial(shader, self.projection),
                    is_flat,
                )
            )
        for part, positions in zip(self._edges, edges):
            colors = part.shader(self.projection, np.concatenate(part.segments.swapaxes(0, 1)))
            dashes = [
                length * max(part.width, 1) * samples_per_point
                for length in _DASHES.get(part.line_style, ())
            ]
            layers[part.is_translucent].edges.append(
                EdgeBatch(
                    positions.reshape(-1, 2, 3),
                    colors.reshape(2, -1, 4).swapaxes(0, 1),
                    part.width * samples_per_point,
                    dashes,
                )
            )
        renderings = Rasterizer(*layers, (height, width), factor).render()
        test.buffers = [part and part.depths for part in renderings]
        return [part and part.image for part in renderings], test

    def _draw_image(self, renderer: Any, image: NDArray, origin: NDArray, is_masked: bool) -> None:
        context = renderer.new_gc()
        context.set_clip_rectangle(self._get_clip_box())
        if is_masked:
            path = _create_mask_path(image[..., 3] > 0)
            path = Path(path.vertices / renderer.get_image_magnification() + origin, path.codes)
            context.set_clip_path(TransformedPath(path, IdentityTransform()))
        renderer.draw_image(context, *origin, image)
        context.restore()

    def draw(self, renderer: Any) -> None:
        with np.errstate(all="ignore"):
            images, test = self._rasterize(renderer)
            is_postscript = self.figure.canvas.get_default_filetype() in ("ps", "eps")
            layers = [_IN_FRONT] if images[1] is None else [_BEHIND_TRANSLUCENT, _IN_FRONT]
            if is_postscript and images[1] is not None:
                images = [_flatten_images([image for image in images if image is not None]), None]
            elif is_postscript and images[0] is not None:
                images[0] = _flatten_images([images[0]])
            for index, layer in enumerate(layers):
                if (image := images[index]) is not None and image[..., 3].any():
                    self._draw_image(renderer, image, test.origin, is_postscript)
                for draw_overlay in self._overlays:
                    draw_overlay(renderer, test, layer)
