"""Triangulation of polygons, and clipping of triangles and segments to a cube.

A vertex is a row that starts with x, y and z. Its other columns are interpolated with them.
"""

import numpy as np

from pyoctave.values.types import NDArray


def expand_ranges(counts: NDArray) -> tuple[NDArray, NDArray]:
    """Return, for each value of each `range(count)`, the index of the count and the value."""
    indices = np.repeat(np.arange(len(counts)), counts)
    return indices, np.arange(len(indices)) - np.repeat(np.cumsum(counts) - counts, counts)


def interpolate(start: NDArray, end: NDArray, fractions: NDArray) -> NDArray:
    offsets = (end - start) * fractions[:, None]
    return start + offsets


def _compute_fan_normals(polygons: NDArray) -> NDArray:
    """Return the area-weighted normal of each triangle in the fan from the first vertex."""
    relative = polygons[:, 1:, :3] - polygons[:, :1, :3]
    first_sides, second_sides = relative[:, :-1], relative[:, 1:]
    return np.cross(first_sides, second_sides)


def compute_normals(polygons: NDArray) -> NDArray:
    """Return the area-weighted normals of (polygon, vertex, coordinate), by Newell's method."""
    return _compute_fan_normals(polygons).sum(axis=1)


def triangulate_outline(starts: NDArray, ends: NDArray, u: int = 0, v: int = 1) -> NDArray:
    """Fill closed loops of edges by the even-odd rule, in the plane of the columns `u` and `v`."""
    is_reversed = (starts[:, u] > ends[:, u])[:, None]
    starts, ends = np.where(is_reversed, ends, starts), np.where(is_reversed, starts, ends)
    # Between consecutive values of u, pairs of edges bound trapezoids.
    cuts = np.unique(np.r_[starts[:, u], ends[:, u]])
    first = np.searchsorted(cuts, starts[:, u])
    edges, offsets = expand_ranges(np.searchsorted(cuts, ends[:, u]) - first)
    slabs, starts, ends = first[edges] + offsets, starts[edges], ends[edges]
    widths = (ends - starts)[:, u]
    origins = starts[:, u]
    left, right = (
        interpolate(starts, ends, (cuts[slabs + side] - origins) / widths) for side in (0, 1)
    )
    order = np.lexsort((left[:, v] + right[:, v], slabs))
    lower, upper = order[::2], order[1::2]
    corners = [left[lower], right[lower], right[upper], left[upper]]
    return fan_triangulate(np.stack(corners, axis=1))


def fan_triangulate(polygons: NDArray) -> NDArray:
    indices = [(0, index, index + 1) for index in range(1, polygons.shape[1] - 1)]
    return polygons[:, np.array(indices, int).reshape(-1, 3)].reshape(-1, 3, polygons.shape[2])


def triangulate(polygons: NDArray) -> NDArray:
    """Return (polygon, vertex, column) as (triangle, vertex, column). Polygons may be concave."""
    if polygons.shape[1] <= 3:
        return fan_triangulate(polygons)
    fan_normals = _compute_fan_normals(polygons)
    normals = fan_normals.sum(axis=1)
    areas = np.einsum("pvi,pi->pv", fan_normals, normals)
    is_fan = (areas >= -1e-9 * np.abs(areas).max(axis=1, keepdims=True)).all(axis=1)
    triangles = [fan_triangulate(polygons[is_fan])]
    for polygon, normal in zip(polygons[~is_fan], normals[~is_fan]):
        plane = np.delete(np.arange(3), np.abs(normal).argmax())
        triangles.append(triangulate_outline(polygon, np.roll(polygon, -1, axis=0), *plane))
    return np.concatenate(triangles)


def _intersect_plane(inner: NDArray, outer: NDArray, axis: int, bound: float) -> NDArray:
    lengths = (outer - inner)[:, axis]
    distances = bound - inner[:, axis]
    return interpolate(inner, outer, (distances) / lengths)


def clip_triangles(triangles: NDArray, margin: float) -> NDArray:
    """Return the parts of `triangles` within `margin` of the unit cube."""
    for axis in range(3):
        for bound, is_beyond in ((-margin, np.less), (1 + margin, np.greater)):
            is_outside = is_beyond(triangles[:, :, axis], bound)
            if not is_outside.any():
                continue
            counts = is_outside.sum(axis=1)
            parts = [triangles[counts == 0]]
            for count in (1, 2):
                # Rotate each triangle so that `a` is alone on its side of the plane.
                rows = np.flatnonzero(counts == count)
                first = (is_outside[rows] == (count == 1)).argmax(axis=1)
                a, b, c = (triangles[rows, (first + step) % 3] for step in range(3))
                if count == 1:
                    corners = [
                        b,
                        c,
                        _intersect_plane(c, a, axis, bound),
                        _intersect_plane(b, a, axis, bound),
                    ]
                else:
                    corners = [
                        a,
                        _intersect_plane(a, b, axis, bound),
                        _intersect_plane(a, c, axis, bound),
                    ]
                parts.append(fan_triangulate(np.stack(corners, axis=1)))
            triangles = np.concatenate(parts)
    return triangles


def clip_segments(segments: NDArray, margin: float) -> NDArray:
    """Return the parts of (segment, end, column) within `margin` of the unit cube, in order."""
    segments = segments[np.isfinite(segments).all(axis=(1, 2))]
    for axis in range(3):
        for bound, is_beyond in ((-margin, np.less), (1 + margin, np.greater)):
            is_outside = is_beyond(segments[:, :, axis], bound)
            if is_outside.any():
                is_kept = ~is_outside.all(axis=1)
                segments, (rows, ends) = segments[is_kept], np.nonzero(is_outside[is_kept])
                inner, outer = segments[rows, 1 - ends], segments[rows, ends]
                segments[rows, ends] = _intersect_plane(inner, outer, axis, bound)
    return segments


def join_segments(segments: NDArray) -> NDArray:
    """Return `segments` as one polyline, with a row of NaN where consecutive ones do not meet."""
    is_last = np.r_[(segments[:-1, 1] != segments[1:, 0]).any(axis=1), True][: len(segments)]
    rows = np.concatenate([segments, np.full_like(segments[:, :1], np.nan)], axis=1)
    return rows[np.column_stack([np.ones_like(is_last), is_last, is_last])]
