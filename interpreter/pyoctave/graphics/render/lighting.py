"""The Blinn-Phong reflection model, with Octave's material properties."""

import numpy as np

from pyoctave.graphics.objects import GraphicsObject
from pyoctave.graphics.render.axes_context import AxesContext
from pyoctave.graphics.render.camera import Projection, normalize_vectors
from pyoctave.values.types import NDArray


class Lighting:
    """The lights of an axes acting on the patch or surface `obj`."""

    def __init__(self, context: AxesContext, obj: GraphicsObject) -> None:
        self._node = obj
        self._ambient = obj["ambientstrength"] * _get_rgb(context.axes["ambientlightcolor"])
        self._lights = []
        for light in context.lights:
            is_local = light["style"] == "local"
            position = np.array(light["position"])
            vector = (
                context.normalize_points(*position) if is_local else position * context.directions
            )
            self._lights.append((np.nan_to_num(vector), is_local, _get_rgb(light["color"])))

    def apply(
        self, projection: Projection, colors: NDArray, points: NDArray, normals: NDArray
    ) -> None:
        """Light `colors` in place. `points` and `normals` are in normalized coordinates."""
        obj, aspect, view = self._node, projection.box_aspect, projection.get_basis()[2]
        normals = normalize_vectors(normals / aspect.astype(normals.dtype))
        if obj["backfacelighting"] != "lit":
            back_factor = -1 if obj["backfacelighting"] == "reverselit" else 0
            normals[normals @ view < 0] *= back_factor
        diffuse, specular = self._ambient, np.zeros(3)
        for vector, is_local, light_color in self._lights:
            ray = normalize_vectors((vector - points) * aspect if is_local else vector)
            cosines = np.maximum(np.einsum("...i,...i", normals, ray), 0)
            highlights = np.maximum(
                np.einsum("...i,...i", normals, normalize_vectors(ray + view)), 0
            )
            highlights = highlights ** np.clip(5 * obj["specularexponent"], 0, 128) * (cosines > 0)
            diffuse = diffuse + cosines[:, None] * (obj["diffusestrength"] * light_color)
            specular = specular + highlights[:, None] * (obj["specularstrength"] * light_color)
        reflectance = obj["specularcolorreflectance"]
        rgb = colors[:, :3] * (diffuse + specular * (1 - reflectance)) + specular * reflectance
        colors[:, :3] = np.fmin(np.fmax(rgb, 0), 1)


def _get_rgb(color: tuple[float, ...] | str) -> NDArray:
    return np.zeros(3) if color == "none" else np.array(color)
