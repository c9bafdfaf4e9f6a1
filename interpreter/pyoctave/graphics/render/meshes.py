"""Surfaces, patches and other filled series as triangles and edges in a `Scene`."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from pyoctave.graphics import geometry
from pyoctave.graphics.objects import GraphicsObject
from pyoctave.graphics.render import decimation, styles, tessellation
from pyoctave.graphics.render.axes_context import AxesContext
from pyoctave.graphics.render.camera import Projection, normalize_vectors
from pyoctave.graphics.render.lighting import Lighting
from pyoctave.graphics.render.scene import Shader
from pyoctave.values.types import NDArray

# The columns of a vertex: position, alpha, color data (1 to 3 columns) and, if it is lit, normal.
_ALPHA, _NORMAL = 3, slice(-3, None)
# The default edges of a finer grid are thinner in proportion, or they would cover its faces.
_FULL_WIDTH_GRID_SIZE = 30
_MESH_WIDTH_FACTOR = 1.6


class Mesh(NamedTuple):
    """`colors` and `alphas` have a row per vertex, as `AxesContext` scales them."""

    vertices: NDArray  # in normalized coordinates
    faces: NDArray  # vertex indices, a row per face
    edges: NDArray  # vertex indices, a row per edge
    colors: NDArray
    alphas: NDArray
    shared_indices: NDArray  # equal for vertices that share a normal
    normals: dict[str, NDArray]  # the `vertexnormals` and `facenormals` that the script set
    edge_width: float


def _resample_nearest(data: NDArray, shape: tuple[int, ...]) -> NDArray:
    if data.shape[:2] == shape:
        return data
    if data.shape[:2] == (shape[0] - 1, shape[1] - 1):  # one value per cell
        return np.pad(data, ((0, 1), (0, 1), (0, 0))[: data.ndim], "edge")
    return data[
        np.ix_(*(np.linspace(0, old - 1, new).astype(int) for old, new in zip(data.shape, shape)))
    ]


def get_surface_colors(obj: GraphicsObject) -> NDArray:
    """Return the color data of a surface, with one value or RGB triple per vertex."""
    data, z = geometry.get_color_data(obj), np.atleast_2d(obj["zdata"])
    return _resample_nearest(np.atleast_2d(data) if data.size else z, z.shape)


def get_surface_alphas(context: AxesContext, obj: GraphicsObject) -> NDArray:
    data = np.atleast_2d(obj["alphadata"] if np.size(obj["alphadata"]) else 1.0)
    data = data.reshape(*data.shape[:2], -1)[..., 0]
    return _resample_nearest(context.scale_alphas(obj, data), np.atleast_2d(obj["zdata"]).shape)


def _find_visible_region(x: NDArray, y: NDArray) -> tuple[slice, ...]:
    """Return the rows and columns around the vertices within the x and y limits."""
    is_inside = (np.abs(x - 0.5) <= 0.5) & (np.abs(y - 0.5) <= 0.5)
    if not is_inside.any():
        return slice(None), slice(None)
    ranges = (np.flatnonzero(is_inside.any(axis=axis)) for axis in (1, 0))
    return tuple(slice(max(indices[0] - 2, 0), indices[-1] + 3) for indices in ranges)


def _create_surface_mesh(context: AxesContext, obj: GraphicsObject) -> Mesh:
    x, y, z = (
        context.normalize(axis, data)
        for axis, data in zip("xyz", geometry.get_grid_coordinates(obj))
    )
    colors = get_surface_colors(obj)
    indices = color_indices = np.arange(z.size).reshape(z.shape)
    if z.size > 10_000:
        region = _find_visible_region(x, y) if obj.is_on("clipping") else np.s_[:, :]
        scalars = (
            colors[region].astype(float) if colors.ndim == 2 and "cdata" in obj.props else None
        )
        candidates = indices[region]
        kept = decimation.select_vertices(z[region], scalars)
        indices = color_indices = candidates.flat[kept]
        uniform = candidates.flat[decimation.sample_uniformly(candidates.shape, indices.shape)]
        # Nearly all the vertices kept of noise are extremes, whose colors are not typical.
        if obj["facecolor"] != "interp" and (uniform != indices).mean() > 0.25:
            color_indices = uniform
    selected = np.unravel_index(indices.ravel(), z.shape)
    grid = np.arange(indices.size).reshape(indices.shape)
    corners = [grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]]
    faces = np.stack(corners, -1).reshape(-1, 4)
    lines = {"row": [grid], "column": [grid.T], "both": [grid, grid.T]}[obj["meshstyle"]]
    edges = np.vstack([np.stack([line[:, :-1], line[:, 1:]], -1).reshape(-1, 2) for line in lines])
    width = obj["linewidth"]
    if (
        "linewidth" not in obj.props
        and obj["facecolor"] != "none"
        and isinstance(obj["edgecolor"], tuple)
    ):
        width *= min(1, _FULL_WIDTH_GRID_SIZE / max(grid.shape))
    elif "linewidth" not in obj.props:
        width *= _MESH_WIDTH_FACTOR
    normals = {}
    for name, shape in (("vertexnormals", z.shape), ("facenormals", np.subtract(z.shape, 1))):
        if np.shape(obj[name]) == (*shape, 3):
            per_vertex = _resample_nearest(obj[name], z.shape)[selected]
            normals[name] = per_vertex if name == "vertexnormals" else per_vertex[faces[:, 0]]
    return Mesh(
        np.column_stack([x[selected], y[selected], z[selected]]),
        faces,
        edges,
        context.scale_colors(
            obj, colors[np.unravel_index(color_indices.ravel(), z.shape)], colors.ndim == 3
        ),
        get_surface_alphas(context, obj)[selected],
        grid.ravel(),
        normals,
        width,
    )


def _expand_to_corners(
    obj: GraphicsObject, values: NDArray, shape: tuple[int, ...], mode: object
) -> NDArray:
    """Return `values`, given per face, per vertex or once, as (face, corner, column)."""
    corner_count, face_count = shape
    is_per_vertex = (
        obj.object_type == "patch" and geometry.is_mesh(obj) and len(values) == len(obj["vertices"])
    )
    if is_per_vertex and (len(values) != face_count or mode == "interp"):
        return values[geometry.get_face_indices(obj).T]
    if len(values) == corner_count * face_count:
        return values.reshape(face_count, corner_count, values.shape[1])
    values = values if len(values) == face_count else values[:1]
    return np.broadcast_to(values[:, None], (face_count, corner_count, values.shape[1]))


def get_corner_colors(context: AxesContext, obj: GraphicsObject, shape: tuple[int, ...]) -> NDArray:
    """Return the scaled colors of polygons of `shape` (corner, face) as (face, corner, column)."""
    data = geometry.get_color_data(obj)
    if not data.size:
        return np.zeros((*shape[::-1], 1))
    values = data[..., :3].reshape(-1, 3, order="F") if data.shape[2:3] == (3,) else data.ravel("F")
    scaled = context.scale_colors(obj, values, values.ndim == 2)
    return _expand_to_corners(obj, scaled, shape, obj["facecolor"])


def _create_patch_mesh(context: AxesContext, obj: GraphicsObject) -> Mesh:
    corners = geometry.get_data_extent(obj)
    shape = corners[0].shape
    faces = np.arange(corners[0].size).reshape(shape[::-1])
    edges = np.stack([faces, np.roll(faces, -1, axis=1)], -1).reshape(-1, 2)
    shared_indices, alphas, normals = faces.ravel(), np.ones(faces.size), {}
    if obj.object_type == "patch":
        if geometry.is_mesh(obj):
            shared_indices = geometry.get_face_indices(obj).T.ravel()
            keys = np.sort(shared_indices[edges], axis=1) @ [len(obj["vertices"]), 1]
            edges = edges[np.unique(keys, return_index=True)[1]]
        if (data := obj.get_flat_array("facevertexalphadata")).size:
            scaled = context.scale_alphas(obj, data)[:, None]
            alphas = _expand_to_corners(obj, scaled, shape, obj["facealpha"]).ravel()
        for name in ("vertexnormals", "facenormals"):
            if np.shape(obj[name])[1:] == (3,):
                mode = "interp" if name == "vertexnormals" else "flat"
                rows = _expand_to_corners(obj, obj[name], shape, mode)
                normals[name] = rows.reshape(-1, 3) if mode == "interp" else rows[:, 0]
    colors = get_corner_colors(context, obj, shape)
    vertices = context.normalize_points(*(part.T for part in corners)).reshape(-1, 3)
    return Mesh(
        vertices,
        faces,
        edges,
        colors.reshape(faces.size, -1),
        alphas,
        shared_indices,
        normals,
        obj["linewidth"],
    )


def _compute_corner_normals(context: AxesContext, mesh: Mesh, is_smooth: bool) -> NDArray:
    """Return the normals as (face, corner, coordinate), in normalized coordinates."""
    if (
        manual_normals := mesh.normals.get("vertexnormals" if is_smooth else "facenormals")
    ) is not None:
        normals = (
            manual_normals[mesh.faces]
            if is_smooth
            else np.repeat(manual_normals[:, None], mesh.faces.shape[1], 1)
        )
        scaled = normals * context.spans * context.directions
        return normalize_vectors(np.nan_to_num(scaled))
    normals = np.nan_to_num(tessellation.compute_normals(mesh.vertices[mesh.faces]))
    normals = np.repeat(normals * context.directions.prod(), mesh.faces.shape[1], axis=0)
    if is_smooth:
        # Faces may be wound either way, so they are aligned with one of them before averaging.
        indices = mesh.shared_indices[mesh.faces].ravel()
        references = np.zeros((indices.max() + 1, 3))
        is_usable = normals.any(axis=1)
        references[indices[is_usable]] = normals[is_usable]
        signs = np.where(np.einsum("ij,ij->i", normals, references[indices]) < 0, -1, 1)[:, None]
        sums = np.column_stack([np.bincount(indices, column) for column in (normals * signs).T])
        normals = sums[indices] * signs
    return normalize_vectors(normals).reshape(*mesh.faces.shape, 3)


def _sample_texture(texture: NDArray, coordinates: NDArray) -> NDArray:
    """Return the RGBA of an 8-bit `texture` at (row, column) `coordinates` from 0 to 1."""
    shape = np.array(texture.shape[:2])
    return texture[*np.clip((coordinates * shape).astype(int), 0, shape - 1).T] / np.float32(255)


def _create_shader(map_colors: Callable[[NDArray], NDArray], lighting: Lighting | None) -> Shader:
    def shade(projection: Projection, rows: NDArray) -> NDArray:
        colors = map_colors(rows[:, _ALPHA + 1 : -3 if lighting else None])
        colors[:, 3] *= np.clip(rows[:, _ALPHA], 0, 1)
        if lighting:
            lighting.apply(projection, colors, rows[:, :3], rows[:, _NORMAL])
        return colors

    return shade


def _build_primitives(
    context: AxesContext, obj: GraphicsObject, mesh: Mesh, part: str
) -> tuple[NDArray, Shader, bool]:
    """Return the rows of each `part` ("face" or "edge"), their shader, and whether it is flat."""
    color, alpha = obj[f"{part}color"], obj[f"{part}alpha"]
    indices = mesh.faces if part == "face" else mesh.edges
    first = np.broadcast_to(indices[:, :1], indices.shape)
    map_colors: Callable[[NDArray], NDArray] = context.map_colors
    if color == "texturemap" and obj.object_type == "surface":
        data = np.atleast_2d(geometry.get_color_data(obj))
        map_colors = partial(
            _sample_texture, context.map_pixels(obj, data if data.size else np.zeros((1, 1)))
        )
        row_length = mesh.faces[0, 3]
        shape = np.array([len(mesh.vertices) // row_length, row_length])
        colors = np.stack(np.divmod(indices, row_length), -1) / (shape - 1)
    elif isinstance(color, str):
        colors = mesh.colors[indices if color == "interp" else first]
    else:
        colors = np.broadcast_to(color, (*indices.shape, 3))
    if isinstance(alpha, str):
        alphas = mesh.alphas[first if alpha == "flat" else indices]
    else:
        alphas = np.full(indices.shape, alpha)
    columns = [mesh.vertices[indices], alphas[..., None], colors]
    method = obj[f"{part}lighting"] if context.lights and obj.has("facelighting") else "none"
    lighting = Lighting(context, obj) if method != "none" and len(mesh.faces) else None
    if lighting:
        normals = _compute_corner_normals(context, mesh, method != "flat")
        if part == "edge":
            vertex_normals = np.zeros(mesh.vertices.shape)
            vertex_normals[mesh.faces] = normals
            normals = vertex_normals[indices]
        columns.append(normals)
    rows = np.concatenate(columns, axis=2)
    is_flat = method in ("none", "flat") and not {color, alpha} & {"interp", "texturemap"}
    return rows[np.isfinite(rows).all(axis=(1, 2))], _create_shader(map_colors, lighting), is_flat


def add_mesh(context: AxesContext, obj: GraphicsObject) -> None:
    """Add the faces and edges of `obj` to the scene of `context`."""
    if not geometry.get_data_extent(obj)[0].size:
        return
    is_surface = obj.object_type == "surface"
    mesh = (_create_surface_mesh if is_surface else _create_patch_mesh)(context, obj)
    is_translucent = obj["facecolor"] == "none"
    if not is_translucent and len(mesh.faces):
        polygons, shader, is_flat = _build_primitives(context, obj, mesh, "face")
        is_translucent = bool((polygons[..., _ALPHA] < 1).any())
        triangles = (tessellation.fan_triangulate if is_surface else tessellation.triangulate)(
            polygons
        )
        if obj["facealpha"] != 0:
            context.scene.add_faces(triangles, shader, is_flat, is_translucent)
    if "none" not in (obj["edgecolor"], obj["linestyle"]) and len(mesh.edges):
        segments, shader, _ = _build_primitives(context, obj, mesh, "edge")
        width = min(mesh.edge_width, styles.MAX_LINE_WIDTH)
        context.scene.add_edges(segments, shader, width, obj["linestyle"], is_translucent)


def add_image(context: AxesContext, corners: NDArray, pixels: NDArray) -> None:
    """Add 8-bit RGBA `pixels` between four `corners`, starting at their first row and column."""
    rows = np.hstack([corners, np.ones((4, 1)), [[0, 0], [0, 1], [1, 1], [1, 0]]])
    if np.isfinite(rows).all():
        shader = _create_shader(partial(_sample_texture, pixels), None)
        context.scene.add_faces(
            tessellation.fan_triangulate(rows[None]),
            shader,
            False,
            bool(pixels[..., 3].min() < 255),
        )


def add_region(context: AxesContext, loops: list[NDArray], color: NDArray) -> None:
    """Add the horizontal region inside closed `loops` of normalized points."""
    starts, ends = np.vstack([loop[:-1] for loop in loops]), np.vstack([loop[1:] for loop in loops])
    triangles = tessellation.triangulate_outline(starts, ends)
    context.scene.add_faces(triangles, lambda _, rows: np.tile(color, (len(rows), 1)), True, False)
